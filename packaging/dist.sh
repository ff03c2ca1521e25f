#!/usr/bin/env bash
# Packs what `make` has built into dist/: a wheel and a relocatable C archive. `make dist` runs this.
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1:?usage: packaging/dist.sh VERSION}
output=${DIST:-dist}

# The newest glibc that a symbol asks for is the oldest on which the files run.
floor=2.28
needed=$(objdump -T build/lib/libgalileo.so.1 build/bin/galileo | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
if ! printf '%s\n' "${needed#GLIBC_}" $floor | sort -VC; then
    echo "The files in build/ need $needed, which is newer than $floor: use make dist" >&2
    exit 1
fi
name=galileo-$version-linux-$(uname -m)-glibc$floor

GALILEO_ZIG_FOLDER=$("${VENV:-.venv}/bin/python" -c "import ziglang; print(*ziglang.__path__)")
export GALILEO_ZIG_FOLDER

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
make --no-print-directory --silent install PREFIX="$staging/$name" DESTDIR= LIBDIR=lib
cp README.md LICENSE-* "$staging/$name"
"${VENV:-.venv}/bin/python" packaging/notices.py "$staging/$name/THIRD-PARTY-NOTICES.txt"
mkdir -p "$output"
# The libraries and the command hold the same kernels, which a window this long stores once.
tar -C "$staging" -c "$name" | xz --threads=1 --lzma2=preset=0,dict=128MiB >"$output/$name.tar.xz"

GALILEO_WHEEL_LIBRARY=$PWD/build/lib/libgalileo.so.1 \
    GALILEO_WHEEL_PLATFORM=manylinux_${floor/./_}_$(uname -m) \
    "${VENV:-.venv}/bin/pip" wheel --quiet --no-deps --wheel-dir "$output" .
"${VENV:-.venv}/bin/auditwheel" show "$output"/*-"$version"-*"${floor/./_}"*.whl
ls -l "$output"
if find "$output" -name "*-$version-*.whl" -size +95000000c | grep .; then
    echo "That wheel is over 95 MB, too near the package index's limit: name fewer targets" >&2
    exit 1
fi
