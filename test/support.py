"""What the tests share: random data, error measures, and running things in other processes."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import galileo

ROOT = Path(__file__).resolve().parents[1]
LIB = ROOT / "build/lib"
COMMAND = ROOT / "build/bin/galileo"
MODULES = ROOT / "build/modules"
# From the build's setting, so that a library which has lost its binaries cannot excuse itself.
HAS_BINARIES = os.environ.get("GALILEO_TARGETS") != "none"
# Variables that forbid compiling, in a build that should need none.
PRECOMPILED = {"GALILEO_NO_JIT": 1 if HAS_BINARIES else None}
# Variables under which the CPU's kernels run through its OpenCL driver.
THROUGH_DRIVER = {"GALILEO_DEVICE": "cpu", "GALILEO_BACKEND": "opencl"}
C_TESTS = [
    "bad_input",
    "dlpack",
    "families",
    "fft",
    "fusion",
    "fuzz",
    "interop",
    "lifetimes",
    "linalg",
    "memory",
    "modules",
    "numerics",
    "ops",
    "options",
    "random",
    "sorting",
    "threads",
]
# What the core of the spectrogram prints, in each language.
CHIRP = "2 34 66 98 with 0 kernels compiled\n"

FLOATS = [np.float32, np.float64]
COMPLEXES = [np.complex64, np.complex128]
STORED = [np.dtype(code).type for code in "?bhilBHILefdFD"]
INTEGERS = STORED[1:9]


def random(rng, shape, dtype):
    kind = np.dtype(dtype).kind
    if kind == "b":
        return np.asarray(rng.integers(0, 2, shape), dtype)
    if kind in "iu":
        return np.asarray(rng.integers(-100, 100, shape)).astype(dtype)
    values = rng.standard_normal(shape)
    return np.asarray(values + 1j * rng.standard_normal(shape) if kind == "c" else values, dtype)


def random_shape(rng, sizes=(1, 2, 3, 5, 8, 17), least=0):
    return tuple(map(int, rng.choice(sizes, rng.integers(least, 5))))


def wide(x):
    """`x` in a type with more precision and range than any that Galileo computes in."""
    assert np.finfo(np.longdouble).nmant > 52
    return np.asarray(x).astype(np.clongdouble if np.iscomplexobj(x) else np.longdouble)


def relative_error(got, expected):
    return float(np.linalg.norm(wide(got) - expected) / np.linalg.norm(expected))


def assert_same(got, expected):
    """Equal in type, shape and value, NaN included."""
    np.testing.assert_array_equal(np.asarray(got), expected, strict=True)


def assert_close(got, expected, eps=None, slack=8):
    """Equal in type and shape. Floats may be off by a few roundings of their typical size."""
    got = np.asarray(got)
    if expected.dtype.kind not in "fc":
        return assert_same(got, expected)
    finite = np.abs(wide(expected[np.isfinite(expected)]))
    relative = slack * float(eps or np.finfo(expected.dtype).eps)
    absolute = relative * float(np.median(finite)) if finite.size else 0
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(wide(got), wide(expected), relative, absolute)


def poisoned(shape, dtype):
    """An output in which any element that is left unwritten shows."""
    poison = {"b": True, "i": -77, "u": 177}.get(np.dtype(dtype).kind, np.nan)
    return galileo.full(shape, poison, dtype=dtype)


def scattered(rng, values):
    """A view that holds `values`, with random strides and offset inside a larger array.

    Also gives that array, and NumPy's twin of both.
    """
    order = tuple(map(int, rng.permutation(values.ndim)))
    steps = rng.choice([1, 1, 2, -1, -3], values.ndim)
    margins = rng.integers(0, 3, values.ndim)
    lengths = np.array(values.shape, int) * np.abs(steps)
    whole = random(rng, tuple((lengths + margins)[np.argsort(order)]), values.dtype)
    inside = (*(slice(int(m), None) for m in margins), ...)
    stepping = (*(slice(None, None, int(s)) for s in steps), ...)
    twin = np.asarray(whole).transpose(order)[inside][stepping]
    twin[...] = values
    base = galileo.asarray(whole)
    return galileo.permute_dims(base, order)[inside][stepping], base, twin, whole


def run(*command, check=True, cwd=ROOT, timeout=900, **variables):
    """Run a command with some environment variables set, or unset by None."""
    paths = filter(None, [str(ROOT / "python"), os.environ.get("PYTHONPATH")])
    merged = {**os.environ, "PYTHONPATH": os.pathsep.join(paths), **variables}
    environment = {name: str(value) for name, value in merged.items() if value is not None}
    result = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=timeout
    )
    assert not check or result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result


def run_python(code, *wrapper, **options):
    preamble = "import numpy as np, galileo\n"
    return run(*wrapper, sys.executable, "-c", preamble + textwrap.dedent(code), **options)


def python_suites(sample):
    """Gives a test the paths `suites`: the named ones in `make test-full`, and else them all."""
    chosen = [f"test/python/test_{name}.py" for name in sample.split()]
    scopes = [
        pytest.param(chosen, marks=pytest.mark.slow, id="sample"),
        pytest.param(["test/python"], marks=pytest.mark.whole, id="whole"),
    ]
    return pytest.mark.parametrize("suites", scopes)


def compile_c(source, output, *flags):
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-g"]
    link = [f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-lgalileo", "-lm", "-pthread"]
    # A CUDA toolkit has the OpenCL headers where the system has none.
    link += ["-l:libOpenCL.so.1", "-idirafter", "/usr/local/cuda/include"]
    run("cc", *strict, *flags, f"-I{ROOT / 'include'}", ROOT / source, "-o", output, *link)
    return output


def no_driver(folder):
    """Variables under which the OpenCL loader finds no platform."""
    return {"OCL_ICD_VENDORS": folder, "OCL_ICD_FILENAMES": None}


def no_loader(folder):
    """Variables under which the OpenCL loader cannot be opened."""
    (folder / "libOpenCL.so.1").write_text("")
    return {"LD_LIBRARY_PATH": folder}


def kernel(module, name, dtype=None, **options):
    """From the sources in test/kernels, which `make modules` compiles."""
    return galileo.Module(MODULES / f"{module}.gmod", **options).kernel(name, dtype)
