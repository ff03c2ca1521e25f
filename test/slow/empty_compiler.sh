#!/bin/sh
# Stands for a C compiler where only Rust is checked: it leaves each output file empty.
while [ $# -gt 0 ]; do
    case $1 in
    -o) : >"$2" ;;
    -Fo*) : >"${1#-Fo}" ;;
    esac
    shift
done
