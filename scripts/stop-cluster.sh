#!/usr/bin/env bash
# The same as 'quarry cluster stop'; --help lists the options.
exec "$(dirname "$(readlink -f "$0")")/quarry" cluster stop "$@"
