#!/bin/sh
# Tries your program on the public cases, with a compiler and diff. On Windows, use Git Bash or WSL.
# Run it in the folder that holds your work: sh PATH/TO/check.sh [YOUR FILES]
# The lines that call these functions are filled in for each lab.
# shellcheck disable=SC2317
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
failed=0
for file; do
    [ -f "$file" ] || { echo "There is no file $file."; exit 2; }
    mkdir -p "$work/given" && cp "$file" "$work/given"
done
[ $# -eq 0 ] || cd "$work/given" || exit 2

# Each program is built in a folder of its own, from your files and the lab's.
start() {
    lab=$here/$1 home=$work/build/$1 program=
    shift
    mkdir -p "$home"
    for file; do
        [ -f "$file" ] || { echo "FAILED: $file is missing."; failed=1; }
        [ ! -f "$file" ] || { mkdir -p "$home/$(dirname "$file")" && cp "$file" "$home/$file"; }
    done
}
provide() {
    mkdir -p "$home/$(dirname "$1")"
    cp "$(find "$lab" -path "*/$1" -type f | head -n 1)" "$home/$1"
}
build() {
    made=$1
    shift
    if (cd "$home" && "$@"); then program=$home/$made; else echo "FAILED: it does not build." && failed=1; fi
}
# shellcheck disable=SC2016
compile() { build program sh -c '"$@" -o program $(find . -name "*.c" -o -name "*.cpp" -o -name "*.cc") -lm' sh "$@"; }
syntax() { compile "$@" -fsyntax-only; }

# A case is NAME.in and NAME.out, or a folder with its files.
try() {
    how=$1 name=$2 case=$lab/$2
    shift 2
    [ -n "$program" ] || return 0
    rm -rf "$work/run" && cp -R "$home" "$work/run"
    input=$case.in answer=$case.out
    [ ! -d "$case" ] || { cp -R "$case/." "$work/run" && input=$case/stdin.txt answer=$case/expected.txt; }
    [ -f "$input" ] || input=/dev/null
    # shellcheck disable=SC3045
    (cd "$work/run" && { ulimit -t 10 2>/dev/null; "$program" "$@" <"$input"; }) | head -c 4000000 >"$work/printed"
    verdict=ok
    same "$answer" "$work/printed"
    for file in "$case"/expected/*; do
        [ ! -f "$file" ] || same "$file" "$work/run/${file##*/}"
    done
    echo "$verdict: $name"
}
same() {
    tr -d '\r' <"$1" >"$work/expected"
    tr -d '\r' <"$2" >"$work/yours"
    (cd "$work" && diff "$how" expected yours >differences) || { head -n 20 "$work/differences"; verdict=FAILED failed=1; }
}

# @STEPS@
exit "$failed"
