#!/bin/sh
# Gradescope runs a copy of this, beside source/, for each submission.
set -eu
cd "$(dirname "$0")"
[ -d source ] || cd ..
exec source/labgrade autograde . @ARGUMENTS@
