#!/usr/bin/env bash
# Checks and times Galileo on a machine with an NVIDIA GPU, from the files that `make nvidia` left
# in build/. It needs a C compiler and Python with the test packages, but no Rust and no clang.
#
#   tools/check_gpu.sh FOLDER [STEP...]
#
# Reports go to FOLDER. Without STEP, all the functions named in `steps` run. WAV names the demo's
# recording, and ARGS holds more arguments for the benchmark. The guards step needs the Khronos
# headers and a loader that takes layers, such as Debian's.
set -uo pipefail
steps=(devices environment cubin ptx source portable guards sweep demo examples bench bench_cpu)
output=$(realpath -m "${1:?usage: tools/check_gpu.sh FOLDER [STEP...]}")
shift
cd "$(dirname "$0")/.." && mkdir -p "$output" || exit
export GALILEO_LIBRARY=$PWD/build/lib/libgalileo.so.1 GALILEO_DEVICE=gpu GALILEO_NO_CACHE=1
export PYTHONPATH=$PWD/python${PYTHONPATH:+:$PYTHONPATH}
ln -sf libgalileo.so.1 build/lib/libgalileo.so
read -ra arguments <<<"${ARGS:-}"

tests() { python3 -m pytest -q --tb=short "$@"; }

step_devices() { build/bin/galileo devices; }
step_environment() { tests test/process/test_environment.py; }
step_cubin() { GALILEO_NO_JIT=1 tests test/python test/c; }
step_ptx() { GALILEO_EMBEDDED=portable tests test/python; }
step_source() { GALILEO_EMBEDDED=none tests test/python; }
step_portable() { GALILEO_KERNEL_STYLE=gpu tests test/python; }
step_guards() {
    c++ -std=c++17 -shared -fPIC test/layers/guards.cpp -o build/guards.so &&
        OPENCL_LAYERS=$PWD/build/guards.so PYTHONPATH=test:$PYTHONPATH tests -p guard_bands test/python
}
step_sweep() { GALILEO_NO_JIT=1 python3 test/fft_sweep.py; }
step_demo() {
    GALILEO_NO_JIT=1 python3 examples/spectrogram.py --output "$output/spectrogram.png" ${WAV:+"$WAV"}
}
step_examples() {
    cc -std=c99 -O3 -march=native -Iinclude examples/mandelbrot/main.c -o build/mandelbrot \
        -Lbuild/lib -Wl,-rpath,"$PWD/build/lib" -lgalileo &&
        build/mandelbrot build/modules/mandelbrot.gmod "$output/mandelbrot.ppm" &&
        GALILEO_NO_JIT=1 python3 examples/iq_stream.py
}
step_bench() { python3 -m benchmark --device gpu --output "$output" "${arguments[@]}"; }
step_bench_cpu() { python3 -m benchmark --device cpu --output "$output" "${arguments[@]}"; }

(($#)) && steps=("$@")
status=0
for step in "${steps[@]}"; do
    SECONDS=0
    echo "== $step"
    if "step_$step" 2>&1; then verdict=passed; else verdict=FAILED status=1; fi
    echo "== $step $verdict in $SECONDS s"
done
exit $status
