#!/bin/sh
# Runs a testlib interactor, and its checker if it has one, as an interactive Kattis validator.
here=$(dirname "$0")
trap '' PIPE
: > "$3/output.txt"
"$here/interactor/run" "$1" "$3/output.txt" "$2" 2> "$3/judgemessage.txt"
status=$?
if [ $status = 0 ] && [ -d "$here/checker" ]; then
    "$here/checker/run" "$1" "$3/output.txt" "$2" < /dev/null > /dev/null 2> "$3/judgemessage.txt"
    status=$?
fi
