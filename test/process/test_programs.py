"""Where programs come from: embedded binaries, the disk cache, source."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import galileo
from support import COMMAND, HAS_BINARIES, assert_same, run, run_python

# Launches every family, on small and large inputs.
WORKLOAD = """
    for dtype in ["int32", "float32", "float64", "complex64", "complex128"]:
        for rows in [2, 40_000]:
            x = galileo.ones((rows, 256), dtype=dtype)
            y = galileo.exp(x[:, ::-1] - x) + galileo.astype(x, galileo.complex128)
            assert np.asarray(galileo.fft.fft(y))[-1, 0] == 512
            assert np.asarray(galileo.fft.fft(x[:, :4]))[-1, 0] == 4
            assert np.asarray(x @ x[:64].T)[-1, -1] == 256
    for length in [1009, 45045, 20011, 2**18]:
        assert round(float(galileo.fft.rfft(galileo.ones(length))[0].real)) == length
    assert galileo.context_of().program_stats().kernels_compiled == 0
"""


def started_programs(code, folder, **variables):
    """The programs that Python starts while it runs `code` with empty caches."""
    log = folder / "trace"
    trace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=execve", f"--output={log}"]
    caches = {"POCL_CACHE_DIR": folder / "pocl", "GALILEO_CACHE_DIR": folder / "galileo"}
    run_python(code, *trace, GALILEO_DEVICE="cpu", **caches, **variables)
    return set(re.findall(r'execve\("([^"]+)"', log.read_text())) - {sys.executable}


@pytest.mark.parametrize("backend", ["auto", "opencl"])
def test_no_linker_starts_even_with_empty_caches(tmp_path, backend):
    if HAS_BINARIES:
        variables = {"GALILEO_NO_JIT": 1, "GALILEO_BACKEND": backend}
        assert started_programs(WORKLOAD, tmp_path, **variables) == set()
    else:
        with pytest.raises(AssertionError, match="has no native binary"):
            started_programs(WORKLOAD, tmp_path, GALILEO_NO_JIT=1)
    assert not (tmp_path / "galileo").exists()


def test_the_same_watch_sees_the_linker_when_there_are_no_binaries(tmp_path):
    started = started_programs("np.asarray(galileo.ones(3))", tmp_path, GALILEO_EMBEDDED="none")
    assert any(re.search(r"/ld[^/]*$", program) for program in started)


def test_nor_does_one_for_a_modules_prepared_groups(tmp_path):
    code = """
        report = galileo.Module("build/modules/ranges.gmod").kernel("report")
        out = galileo.empty((64 * 1100, 3, 8), dtype=galileo.int64)
        for size in [(1, 1), (64, 30), (64, 1100), (64 * 1100, 1), (70001, 1)]:
            report.launch(size, out)
            report.launch(size, out, offset=(1, 2))
        report.launch((4, 6), out, group=(2, 3)).wait()
    """
    assert (started_programs(code, tmp_path) == set()) == HAS_BINARIES
    assert started_programs(code.replace("(2, 3)", "(2, 2)"), tmp_path) != set()


def test_nor_after_the_precompile_command(tmp_path):
    bare = {"GALILEO_EMBEDDED": "none"}
    command = COMMAND, "precompile", "--device=cpu", "--kernels=copy,f64"
    run(*command, GALILEO_CACHE_DIR=tmp_path / "galileo", **bare)
    assert started_programs("np.asarray(galileo.ones(3))", tmp_path, **bare) == set()


FROM_THE_CACHE = """
    assert np.asarray(galileo.ones(3)).tolist() == [1, 1, 1]
    assert np.asarray(galileo.asarray(np.eye(2)[1:]).T.copy()).tolist() == [[0], [1]]
    assert galileo.context_of().program_stats() == galileo.ProgramStats(0, 1, 0, 0, 0)
"""


@pytest.mark.parametrize("fill", ["galileo.context_of().precompile('copy,f64')", "galileo.ones(3)"])
def test_nor_after_compiling_in_another_process(tmp_path, fill):
    bare = {"GALILEO_EMBEDDED": "none"}
    caches = {"GALILEO_CACHE_DIR": tmp_path / "galileo", "POCL_CACHE_DIR": tmp_path / "first"}
    run_python(fill, GALILEO_DEVICE="cpu", **caches, **bare)
    assert started_programs(FROM_THE_CACHE, tmp_path, GALILEO_NO_JIT=1, **bare) == set()
    again = run(COMMAND, "precompile", "--device=cpu", "--kernels=copy,f64", **caches, **bare)
    assert again.stdout.startswith("0 programs")


def test_an_entry_without_machine_code_counts_as_compiling_until_it_is_replaced(tmp_path):
    """With this setting PoCL writes an entry as it did for release 0.1.0."""
    bare = {"GALILEO_EMBEDDED": "none", "GALILEO_CACHE_DIR": tmp_path / "galileo"}
    generic = {"POCL_WORK_GROUP_SPECIALIZATION": 0, "POCL_CACHE_DIR": tmp_path / "first"}
    run_python("galileo.ones(3, dtype='int32', device='cpu')", **generic, **bare)
    stats = fill_and_count(cache_dir=tmp_path / "galileo")
    assert (stats.disk_cache, stats.intermediate, stats.kernels_compiled > 0) == (0, 1, True)
    with pytest.raises(RuntimeError, match="disk cache lacks the machine code"):
        fill_and_count(cache_dir=tmp_path / "galileo", jit=False)
    printed = run(COMMAND, "precompile", "--device=cpu", "--kernels=copy,i32", **bare).stdout
    assert printed.startswith("1 programs compiled")
    assert fill_and_count(cache_dir=tmp_path / "galileo", jit=False).disk_cache == 1


def test_gpu_style_entries_are_never_called_ready_on_pocl(tmp_path):
    bare = {"GALILEO_KERNEL_STYLE": "gpu", "GALILEO_CACHE_DIR": tmp_path}
    printed = run(COMMAND, "precompile", "--device=cpu", "--kernels=copy,i32", **bare).stdout
    assert "still turns each cached program into machine code" in printed
    with pytest.raises(RuntimeError, match="disk cache lacks the machine code"):
        fill_and_count(cache_dir=tmp_path, style="gpu", jit=False)


def fill_and_count(**options):
    with galileo.Context("cpu", embedded="none", **options) as context:
        assert_same(galileo.full(5, 7, dtype=galileo.int32), np.full(5, 7, np.int32))
        return context.program_stats()


def test_source_then_the_disk_cache(tmp_path):
    folder = tmp_path / "a b; ü" / "cache"
    first, second = fill_and_count(cache_dir=folder), fill_and_count(cache_dir=folder, jit=False)
    assert (first.source, first.disk_cache, first.embedded) == (1, 0, 0)
    assert first.kernels_compiled > 0
    assert second == galileo.ProgramStats(0, 1, 0, 0, 0)


def test_the_disk_cache_is_optional(tmp_path):
    assert fill_and_count(cache_dir=tmp_path, disk_cache=False).source == 1
    assert list(tmp_path.iterdir()) == []
    assert fill_and_count(cache_dir="/dev/null/cache").source == 1


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 4]) + data[middle + 1 :]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], flip_a_bit])
def test_a_damaged_entry_is_rebuilt(tmp_path, damage):
    fill_and_count(cache_dir=tmp_path)
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert fill_and_count(cache_dir=tmp_path).source == 1
    assert fill_and_count(cache_dir=tmp_path).disk_cache == 1


def test_eight_processes_share_one_empty_cache(tmp_path):
    def fill(_):
        code = "assert int(galileo.full(5, 7, dtype='int32', device='cpu')[4]) == 7"
        run_python(code, GALILEO_EMBEDDED="none", GALILEO_CACHE_DIR=tmp_path)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fill, range(8)))
    assert len(list(tmp_path.iterdir())) == 1
    assert fill_and_count(cache_dir=tmp_path).disk_cache == 1


def test_compiling_can_be_forbidden(tmp_path, monkeypatch):
    monkeypatch.setenv("GALILEO_NO_JIT", "1")
    with pytest.raises(RuntimeError, match=r"copy_32bit.*GALILEO_NO_JIT"):
        fill_and_count(cache_dir=tmp_path)
    assert fill_and_count(cache_dir=tmp_path, jit=True).source == 1


@pytest.mark.parametrize("backend", ["auto", "opencl"])
def test_warming_loads_each_program_once(backend):
    options = {"embedded": "all", "style": "auto", "disk_cache": False, "backend": backend}
    context = galileo.Context(jit=not HAS_BINARIES, **options)
    context.warm("copy,f32")
    first = context.program_stats()
    assert (first.embedded, first.source) == ((1, 0) if HAS_BINARIES else (0, 1))
    context.warm("copy,f32")
    assert context.program_stats() == first
    if HAS_BINARIES:
        context.warm()
        assert context.program_stats() == galileo.ProgramStats(context.device.programs, 0, 0, 0, 0)


@pytest.mark.parametrize(
    "name",
    [f"GALILEO_{n}" for n in ("NO_JIT", "NO_CACHE", "EMBEDDED", "DEVICE", "BACKEND", "THREADS")],
)
def test_a_misspelt_setting_is_named(monkeypatch, name):
    monkeypatch.setenv(name, "maybe")
    with pytest.raises(ValueError, match=f'{name}.*"maybe"'):
        galileo.Context()


def test_a_large_op_on_mixed_types_makes_no_cast_copy():
    """Unless that would mean compiling a fusion kernel, which takes longer than any cast."""
    code = """
        x, y = galileo.ones(99_999, dtype=galileo.int8), galileo.ones(99_999, dtype=galileo.float32)
        before = x.device.memory_stats().peak_bytes
        y += x
        print(x.device.memory_stats().peak_bytes == before, y[-1])
    """
    assert run_python(code).stdout == f"{HAS_BINARIES} 2.0\n"
