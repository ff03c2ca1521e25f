"""The C tests under sanitizers, and the GPU-shaped kernels on drivers that need no GPU."""

import sys

import pytest

from support import C_TESTS, THROUGH_DRIVER, compile_c, python_suites, run, run_python

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", C_TESTS)
def test_address_sanitizer(tmp_path, name):
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    program = compile_c(f"test/c/{name}.c", tmp_path / name, *sanitizers)
    for backend in ("auto", "opencl"):
        assert run(program, **leak_checked(tmp_path), GALILEO_BACKEND=backend).stderr == ""


@python_suites(
    "alignment dlpack errors events host_memory interop memory modules queues window"
    " elementwise fft_plans fusion masks matmul_kernels rows"
)
def test_the_suites_through_the_cpus_driver(suites):
    tests = [*suites, "test/c/test_abi.py::test_program", "--numprocesses=2"]
    assert " passed" in run(sys.executable, "-m", "pytest", *tests, **THROUGH_DRIVER).stdout


def test_leak_sanitizer_sees_a_forgotten_tensor(tmp_path):
    (source := tmp_path / "leak.c").write_text(
        '#include "check.h"\nint main(void) { galileo_context *c; galileo_context_new(0, 0, &c);'
        "for (int i = 0; i < 9; i++) counting(c, 1, 1); }"
    )
    program = compile_c(source, tmp_path / "leak", "-fsanitize=address", "-Itest/c")
    assert "galileo_tensor_new" in run(program, check=False, **leak_checked(tmp_path)).stderr


def leak_checked(tmp_path):
    """PoCL never frees what it sets up. test_faults.py counts the objects that we hold of it."""
    (ignored := tmp_path / "ignored").write_text("leak:libpocl\nleak:libLLVM\nleak:libclang\n")
    options = f"suppressions={ignored}:print_suppressions=0:fast_unwind_on_malloc=0"
    # PoCL's LLVM replaces a thread's signal stack, which the sanitizer would then try to unmap.
    return {"GALILEO_DEVICE": "cpu", "LSAN_OPTIONS": options, "ASAN_OPTIONS": "use_sigaltstack=0"}


@pytest.mark.parametrize(
    ("module", "chosen"),
    [
        ("fft", "(padding or in_place) and (512 or 910 or 1155 or 45045 or 65536 or 8209)"),
        ("matmul_kernels", "(float32 or tiled_medium-complex32 or vector-int8) and not many"),
        ("layouts", "float32 or fortran or sixteen or overlaps"),
        ("reductions", "float32 and (split or sum or argmax or var)"),
        ("selection", "float32 or out_of_range"),
        ("sorting", "float32 or int64 or uint8"),
        ("masks", "test"),
        ("decompositions", "float32 and (131 or many_small)"),
        ("scatter", "not (auto or fd or scott or doane)"),
        ("random_bits", "published or top_bits or accurate or lemires or every_other_device"),
    ],
)
def test_gpu_shaped_kernels_on_the_cpu(module, chosen):
    """PoCL needs seconds to compile each of these kernels, so the tests are a sample."""
    tests = [f"test/python/test_{module}.py", "-k", chosen, "--numprocesses=2"]
    style = {"GALILEO_DEVICE": "cpu", "GALILEO_KERNEL_STYLE": "gpu"}
    assert " passed" in run(sys.executable, "-m", "pytest", *tests, **style).stdout


UNDER_OCLGRIND = """
        assert "Oclgrind" in galileo.Device().name
        rng = np.random.default_rng(1)
        a, b = rng.standard_normal((2, 131, 131), "f4")
        x, y = galileo.asarray(a), galileo.asarray(b)
        r = np.tanh(a[:9, 1:] * b[0, 1:])
        def fused(fold):
            return galileo.fuse(lambda p, q: fold(galileo.tanh(p * q)))(x[:9, 1:], y[0, 1:])
        for got, expected in [{}]:
            np.testing.assert_allclose(np.asarray(got), expected, atol=1e-4)
"""
TRACKED = """
    (x[1:, 3:] + y.T[1:, 3:], a[1:, 3:] + b.T[1:, 3:]),
    (galileo.fft.rfft(x[:3], n=1024), np.fft.rfft(a[:3], n=1024)),
    (galileo.fft.ifft(x[:5, :16]), np.fft.ifft(a[:5, :16])),
    (galileo.fft.irfft2(x[:6, :9], s=(6, 15)), np.fft.irfft2(a[:6, :9], s=(6, 15))),
    (galileo.fft.rfft2(x[:9, :34]), np.fft.rfft2(a[:9, :34])),
    (galileo.fft.fft(x[0], n=2**13, norm="ortho"), np.fft.fft(a[0], n=2**13, norm="ortho")),
    (galileo.sum(x[:, 1:], axis=0), np.sum(a[:, 1:], axis=0)),
    (galileo.var(x[:, :9], axis=0), np.var(a[:, :9], axis=0)),
    (galileo.cumulative_sum(x[:9], axis=0), np.cumsum(a[:9], axis=0)),
    (galileo.where(x[:5] > 0, y[0], 2), np.where(a[:5] > 0, b[0], 2)),
    (galileo.take(x[0], galileo.asarray([-1, 999, 3])), [a[0, -1], 0, a[0, 3]]),
    *zip(fused(lambda t: (t, t.sum(axis=1), t.argmax(axis=1))), (r, r.sum(1), r.argmax(1))),
"""
# Oclgrind's tracking of uninitialised values crashes on a vector that is made of two shorter ones.
UNTRACKED = """
    (galileo.fft.fft(x[0]) / 9, np.fft.fft(a[0]) / 9),
    (galileo.sum(x[1:]), np.sum(a[1:], dtype="f8")),
    (galileo.argmax(x[:7], axis=1), np.argmax(a[:7], axis=1)),
    (galileo.cumulative_sum(x[:3], axis=1), np.cumsum(a[:3], axis=1)),
    (fused(galileo.argmax), r.argmax()),
    (galileo.astype(x[0] > 0, "i1")[3:] + 1, (a[0] > 0)[3:] + 1),
    (galileo.astype(x[0], "f2")[1:] * 2, a[0].astype("f2")[1:] * 2),
    (galileo.pad(x[:3, :5], 2, mode="reflect"), np.pad(a[:3, :5], 2, mode="reflect")),
    (galileo.arange(3, 99, 2), np.arange(3, 99, 2)),
    (galileo.linalg.solve(x[:5, :5], y[:5, :2]), np.linalg.solve(a[:5, :5], b[:5, :2])),
    (galileo.linalg.pinv(x[:6, :4]), np.linalg.pinv(a[:6, :4])),
    (galileo.linalg.eigh(x[:5, :5])[0], np.linalg.eigvalsh(a[:5, :5])),
    (galileo.linalg.cholesky(x[:4] @ x[:4].T), np.linalg.cholesky(a[:4] @ a[:4].T)),
"""
ROWS_AND_JOINS = """
    (galileo.softmax(x[:9, :37]), (e := np.exp(a[:9, :37])) / e.sum(1, keepdims=True)),
    (galileo.logsumexp(x[:40].reshape(2, -1)), np.log(np.exp(a[:40]).reshape(2, -1).sum(1))),
    (galileo.rms_norm(x[:3], y[0], eps=0), a[:3] / (a[:3] ** 2).mean(1)[:, None] ** 0.5 * b[0]),
    (galileo.stack([x[0], y[1], x[2]], axis=1), np.stack([a[0], b[1], a[2]], axis=1)),
    (galileo.concat([x[:2], y[:0], y[:5]]), np.concat([a[:2], b[:5]])),
"""
SORTS_AND_BINS = """
    (galileo.sort(x[:65], axis=None), np.sort(a[:65], axis=None)),
    (galileo.argsort(x[:9, :37]), np.argsort(a[:9, :37], stable=True)),
    (galileo.searchsorted(galileo.sort(x[0]), y[0]), np.searchsorted(np.sort(a[0]), b[0])),
    (x[:40][x[:40] > 0], a[:40][a[:40] > 0]),
    (galileo.flatnonzero(x[0] > 1), np.flatnonzero(a[0] > 1)),
    (galileo.histogram(x[:9], 7, (-1, 1))[0], np.histogram(a[:9], 7, (-1, 1))[0]),
    (galileo.bincount(x[0] > 0, y[0]), np.bincount(a[0] > 0, b[0])),
    (abs(galileo.random.default_rng(1).standard_normal(999, "f4").std() - 1) < 0.1, True),
"""


# Each of these is past the size that one launch takes, and has more than one panel.
DECOMPOSITIONS = """
    (galileo.linalg.cholesky(galileo.asarray(s := a[:70] @ a[:70].T)), np.linalg.cholesky(s)),
    (galileo.linalg.solve(t := s[:35, :35], y[:35, :9]), np.linalg.solve(t, b[:35, :9])),
    (galileo.linalg.lu_factor(x[:33, :18])[0][0], a[np.abs(a[:33, 0]).argmax(), :18]),
    (galileo.linalg.inv(m := s[:3, :3] + a[:30, :9].reshape(-1, 3, 3)), np.linalg.inv(m)),
    (abs(galileo.linalg.qr(x[:, :11], mode="r")), abs(np.linalg.qr(a[:, :11], mode="r"))),
    (galileo.linalg.eigvalsh(x[:33, :33]), np.linalg.eigvalsh(a[:33, :33])),
    (galileo.linalg.svdvals(x[:33, :33]), np.linalg.svdvals(a[:33, :33])),
"""


@pytest.mark.parametrize("style", ["gpu", "cpu"])
def test_the_queues_fusion_under_oclgrind(tmp_path, style):
    code = """
        a = np.random.default_rng(1).standard_normal((2, 11, 70), "f4")
        x = galileo.asarray(a)
        for u, v in (a, x):
            v[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
        assert np.array_equal(np.asarray(x), a) and x.device.launch_stats().launches == 1
    """
    assert oclgrind_log(code, tmp_path, GALILEO_KERNEL_STYLE=style, GALILEO_FUSION="always") == ""


@pytest.mark.parametrize(
    ("style", "cases", "flags"),
    [
        ("gpu", TRACKED, ["--uninitialized"]),
        ("gpu", UNTRACKED + ROWS_AND_JOINS, []),
        ("cpu", TRACKED + UNTRACKED + ROWS_AND_JOINS, []),
        ("gpu", SORTS_AND_BINS, []),
        ("cpu", SORTS_AND_BINS, []),
        ("gpu", DECOMPOSITIONS, []),
    ],
    ids=["gpu-tracked", "gpu", "cpu", "gpu-sorts", "cpu-sorts", "gpu-decompositions"],
)
def test_bounds_races_and_uninitialised_reads_under_oclgrind(tmp_path, style, cases, flags):
    code = UNDER_OCLGRIND.format(" ".join(cases.split()))
    assert oclgrind_log(code, tmp_path, *flags, GALILEO_KERNEL_STYLE=style) == ""


def test_oclgrind_sees_an_uninitialised_read(tmp_path):
    code = "np.asarray(galileo.empty(8, dtype='f4') + 1)"
    log = oclgrind_log(code, tmp_path, "--uninitialized", GALILEO_KERNEL_STYLE="gpu")
    assert "uninitialized value" in log.lower()


@pytest.mark.parametrize(
    "kernel",
    [
        *("direct", "packed", "dots", "sweeps", "vector", "skinny"),
        *("tiled_small", "tiled_medium", "tiled_large"),
    ],
)
def test_matmul_kernels_under_oclgrind(tmp_path, kernel):
    # Each step of a whole tile is slow to simulate, and 35 of them go round the ring.
    shapes = [(9, 37, 35)] + [(2, 3, 300)] * ("tiled" not in kernel)
    code = f"""
        assert "Oclgrind" in galileo.Device().name
        rng = np.random.default_rng(1)
        for m, n, k in {shapes}:
            a, b = rng.standard_normal((m, k), "f4"), rng.standard_normal((k, n), "f4")
            for y in [galileo.asarray(b), galileo.asarray(b.T.copy()).T]:
                np.testing.assert_allclose(np.asarray(galileo.asarray(a) @ y), a @ b, atol=1e-4)
    """
    style = "cpu" if kernel in ("packed", "dots", "sweeps") else "gpu"
    variables = {"GALILEO_KERNEL_STYLE": style, "GALILEO_MATMUL_KERNEL": kernel}
    flags = ["--uninitialized"] * (style == "gpu")
    assert oclgrind_log(code, tmp_path, *flags, **variables) == ""


def oclgrind_log(code, tmp_path, *flags, **variables):
    checker = ["oclgrind", "--data-races", "--check-api", *flags, "--log", tmp_path / "log"]
    # Its interpreter lacks instructions that optimising and inlining make.
    checker += ["--build-options", "-cl-opt-disable -DINLINE=static"]
    variables["GALILEO_BACKEND"] = "opencl"
    if "--uninitialized" in flags:
        # The queue's fusion reserves a buffer by filling one byte, and Oclgrind then takes all the
        # others for uninitialised, whatever a kernel writes there.
        variables["GALILEO_FUSION"] = "off"
    run_python(code, *checker, GALILEO_NO_CACHE=1, GALILEO_DEVICE=None, **variables)
    return (tmp_path / "log").read_text()
