package dev.quarry.cli.folder;

import com.google.common.base.Splitter;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Which nodes a cluster has, and where they listen.
 *
 * @param complete false until everything else in a new cluster's folder has been written
 */
public record Layout(String id, List<NodeSpec> nodes, boolean complete) {
  private static final Pattern ROLE_KEY = Pattern.compile("node\\.([\\w-]+)\\.role");
  private static final Pattern ADDRESS = Pattern.compile(".+:\\d{1,5}");

  public List<NodeSpec> withRole(NodeSpec.Role role) {
    return nodes.stream().filter(node -> node.role() == role).toList();
  }

  public List<String> masterAddresses() {
    return withRole(NodeSpec.Role.MASTER).stream().map(NodeSpec::address).toList();
  }

  public NodeSpec node(String name) {
    List<String> names = nodes.stream().map(NodeSpec::name).toList();
    if (!names.contains(name)) {
      throw noSuchNode(name, names);
    }
    return nodes.get(names.indexOf(name));
  }

  public static QuarryException noSuchNode(String name, List<String> names) {
    return new QuarryException(
        ErrorCode.NOT_FOUND,
        "the cluster has no node '"
            + name
            + "'; did you mean "
            + Spelling.nearest(name, names)
            + "?");
  }

  static Layout read(Path file) throws IOException {
    Map<String, String> values = PropertyFiles.readVersioned(file);
    List<NodeSpec> nodes =
        values.keySet().stream()
            .map(ROLE_KEY::matcher)
            .filter(Matcher::matches)
            .map(match -> match.group(1))
            .sorted(NodeSpec.NAME_ORDER)
            .map(name -> readNode(name, values, file))
            .toList();
    if (nodes.stream().noneMatch(NodeSpec::isMaster)) {
      throw PropertyFiles.damaged(file, "it names no master");
    }
    return new Layout(
        PropertyFiles.required(values, "id", file), nodes, !values.containsKey("incomplete"));
  }

  void write(Path file) throws IOException {
    Map<String, String> values = new HashMap<>();
    values.put(PropertyFiles.FORMAT_KEY, PropertyFiles.FORMAT);
    values.put("id", id);
    values.put("incomplete", complete ? "" : "true");
    for (NodeSpec node : nodes) {
      String prefix = "node." + node.name() + ".";
      values.put(prefix + "role", node.role().label());
      values.put(prefix + "address", node.address());
      values.put(prefix + "raft-address", node.raftAddress());
      values.put(prefix + "rack", node.rack());
      values.put(
          prefix + "disks",
          node.disks().stream().map(Path::toString).collect(Collectors.joining(",")));
    }
    values.values().removeIf(String::isEmpty);
    PropertyFiles.write(file, "The nodes of a Quarry cluster.", values);
  }

  private static NodeSpec readNode(String name, Map<String, String> values, Path file) {
    String prefix = "node." + name + ".";
    NodeSpec.Role role =
        Arrays.stream(NodeSpec.Role.values())
            .filter(known -> known.label().equals(values.get(prefix + "role")))
            .findAny()
            .orElseThrow(() -> PropertyFiles.damaged(file, name + " is neither master nor worker"));
    return new NodeSpec(
        name,
        role,
        address(values, prefix + "address", file),
        role == NodeSpec.Role.MASTER ? address(values, prefix + "raft-address", file) : "",
        PropertyFiles.required(values, prefix + "rack", file),
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(values.getOrDefault(prefix + "disks", ""))
            .map(file::resolveSibling)
            .toList());
  }

  private static String address(Map<String, String> values, String key, Path file) {
    String address = PropertyFiles.required(values, key, file);
    if (!ADDRESS.matcher(address).matches()) {
      throw PropertyFiles.damaged(file, key + " is not HOST:PORT");
    }
    return address;
  }
}
