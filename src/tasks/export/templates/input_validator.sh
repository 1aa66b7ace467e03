#!/bin/sh
# Gives the exit status that Kattis wants, for a validator that accepts with 0 or with 42.
"$(dirname "$0")/validator/run" "$@"
case $? in
    0 | 42) exit 42 ;;
    *) exit 43 ;;
esac
