# shellcheck shell=bash
# What the peers' scripts share. scripts/benchmark runs them, and ends the processes they leave.
#
#   PEER_HOME       where jars are kept
#   BENCHMARK_DATA  the folder of one running system

here=$(dirname "$(realpath "$0")")
peer=${here##*/}
home=${PEER_HOME:-${TMPDIR:-/tmp}/peers}/$peer
target=$(realpath -m "$here/../../target")
classes=$target/peers/$peer
classpath="$classes:$target/classes:$home/lib/*"
export JAVA_HOME=${JAVA_HOME:-$(dirname "$(dirname "$(realpath "$(command -v java)")")")}

die() {
  echo "$peer-peer: $*" >&2
  exit 1
}

# Fetches the jars that pom.xml names and compiles src/, unless that is done.
install() {
  if ! cmp -s "$here/pom.xml" "$home/installed.xml"; then
    rm -rf "${home:?}/lib"
    mkdir -p "$home"
    cp "$here/pom.xml" "$home/pom.xml"
    mvn -B -q -f "$home/pom.xml" dependency:copy-dependencies \
      -DincludeScope=runtime -DoutputDirectory="$home/lib" >&2
    mv "$home/pom.xml" "$home/installed.xml"
  fi
  if [[ ! -f $classes/compiled || -n $(find "$here" "$target/classes" -newer "$classes/compiled" -print -quit) ]]; then
    "$JAVA_HOME/bin/javac" -proc:none -cp "$classpath" -d "$classes" "$here"/src/*.java
    touch "$classes/compiled"
  fi
}

is_listening() {
  grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp{,6}
}

# Keeps a benchmark from loading a server that it did not start.
require_free_ports() {
  local port
  for port; do
    if is_listening "$port"; then die "port $port is in use"; fi
  done
}

# await WHAT COMMAND...: repeats the command until it succeeds.
await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}"; do
    ((SECONDS < deadline)) || die "gave up waiting until $1: $(tail -n 5 "$BENCHMARK_DATA"/*.out)"
    sleep 0.1
  done
}

# page_matches PORT PATH PATTERN
page_matches() {
  [[ $(curl -s --noproxy '*' -m 5 "http://127.0.0.1:$1/$2") =~ $3 ]]
}

# isolate ARG...: starts this script again in a network namespace that has only loopback.
isolate() {
  [[ ${PEER_ISOLATED:-} ]] && return
  local as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  PEER_ISOLATED=1 exec unshare "${as_root[@]}" --net sh -c 'ip link set lo up && exec "$@"' sh "$0" "$@"
}
