#!/bin/sh
# Runs a testlib checker as a Kattis output validator: run INPUT ANSWER FEEDBACK < OUTPUT
cat > "$3/output.txt"
"$(dirname "$0")/checker/run" "$1" "$3/output.txt" "$2" 2> "$3/judgemessage.txt"
status=$?
