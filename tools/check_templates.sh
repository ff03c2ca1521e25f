#!/usr/bin/env bash
# Checks that each template parses alone, with the flags that an editor finds for it: those of the
# nearest compile_flags.txt above it.
set -euo pipefail
cd "$(dirname "$0")/../galileo/kernels"

find . -name compile_flags.txt -printf '%h\n' | while read -r folder; do
    (
        cd "$folder"
        find . -mindepth 1 -type d -exec test -f '{}/compile_flags.txt' ';' -prune -o \
            -name '*.cl' -print0 |
            xargs -0 "${GALILEO_CLANG:-clang-19}" @compile_flags.txt -fsyntax-only -Werror
    )
done
