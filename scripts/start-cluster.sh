#!/usr/bin/env bash
# The same as 'quarry cluster start'; --help lists the options.
exec "$(dirname "$(readlink -f "$0")")/quarry" cluster start "$@"
