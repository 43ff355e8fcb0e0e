#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu
here=$(dirname "$0")
set -- @COMPILER@

for compiler in "$@"; do
    if ! command -v "$compiler" > /dev/null || [ ! -e /usr/include/stdio.h ]; then
        apt-get update
        apt-get install -y gcc libc6-dev "$compiler"
    fi
done
chmod +x "$here/labgrade"
# A grader that cannot start fails the build, before any student meets it.
"$here/labgrade" --version
