#!/usr/bin/env bash
# Installs what the named groups need and the machine lacks, and says what that is.
#
#   external/setup.sh build demo
#
# System packages come from packages.txt through apt. Python packages come from
# requirements-<group>.txt and go to the virtual environment $VENV (by default .venv). Those in
# conda.txt go to environments inside it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
venv=${VENV:-$here/../.venv}

install_system_packages() {
    local missing=() package groups group sudo=()
    while read -r package groups; do
        for group in "$@"; do
            if [[ $package != \#* && " $groups " == *" $group "* ]]; then
                [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
                    missing+=("$package")
                break
            fi
        done
    done <"$here/packages.txt"
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here, so these or their like must be installed already: ${missing[*]}"
        return 0
    fi
    echo "Installing system packages: ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_python_packages() {
    local list=$here/requirements-$1.txt stamp=$venv/installed-$1 wanted
    [[ -f $list ]] || return 0
    wanted=$(cat "$here"/requirements-*.txt | cksum)
    [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return 0

    echo "Installing Python packages in $venv: $(grep -v '^#' "$list" | xargs)"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --requirement "$list"
    if [[ $1 == nvidia ]]; then
        ln -sfn "$venv"/lib/python*/site-packages/nvidia/cu13/bin "$venv/nvidia-bin"
    fi
    echo "$wanted" >"$stamp"
}

install_conda_packages() {
    local packages
    read -ra packages < <(sed -n "s/^$1 //p" "$here/conda.txt") || return 0
    [[ -f $venv/installed-$1 ]] && return 0
    if ! command -v micromamba >/dev/null; then
        echo "${packages[*]} comes from conda-forge, and micromamba is not on PATH: install it" >&2
        exit 1
    fi
    echo "Installing from conda-forge in $venv/$1: ${packages[*]}"
    micromamba create --yes --quiet --prefix "$venv/$1" --channel conda-forge "${packages[@]}"
    touch "$venv/installed-$1"
}

# Installing its package would also register a driver for the whole machine.
unpack_ocloc() {
    [[ -x $venv/ocloc/ocloc ]] && return 0
    echo "Unpacking ocloc from the package intel-opencl-icd in $venv/ocloc"
    mkdir -p "$venv/ocloc"
    (cd "$venv/ocloc" && apt-get download -qq intel-opencl-icd && dpkg -x ./*.deb . && rm ./*.deb)
    cat >"$venv/ocloc/ocloc" <<'END'
#!/bin/sh
usr=$(dirname "$0")/usr
LD_LIBRARY_PATH=$usr/lib/x86_64-linux-gnu exec "$usr/bin/ocloc" "$@"
END
    chmod +x "$venv/ocloc/ocloc"
}

if ! command -v cargo >/dev/null; then
    echo "Galileo is built with Rust, and cargo is not on PATH: install it from https://rustup.rs" >&2
    exit 1
fi
install_system_packages "$@"
for group in "$@"; do
    install_python_packages "$group"
    install_conda_packages "$group"
    [[ $group != ocloc ]] || unpack_ocloc
done
