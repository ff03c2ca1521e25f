"""`galileo compile`, `inspect` and `precompile`, for the devices of this machine."""

import os
import pty
import re
import subprocess
from concurrent.futures import CancelledError

import numpy as np
import pytest

import galileo
from support import COMMAND, HAS_BINARIES, MODULES, ROOT, assert_same, run

FILL = "kernel void fill(global int *x) {\n    x[get_global_id(0)] = VALUE;\n}\n"


def compiled(folder, source, *options, check=True):
    (folder / "k.cl").write_bytes(source if isinstance(source, bytes) else source.encode())
    return run(COMMAND, "compile", "k.cl", *options, cwd=folder, check=check, GALILEO_TARGETS=None)


def filled(path, **options):
    with galileo.Context("cpu", **options) as context:
        x = galileo.asarray(np.zeros(2, np.int32))
        galileo.Module(path).kernel("fill").launch(2, x)
        return np.asarray(x).tolist(), context.program_stats()


def test_definitions_and_includes(tmp_path):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/base.h").write_text('#pragma once\n#include "deep.h"\nenum { A = B };')
    (tmp_path / "my headers/deep.h").write_text("#define B 40")
    head = '#include <base.h>\n#include "base.h"\n#if 0\n#include "absent.h"\n#endif\n'
    options = ["-I", "my headers", "-DVALUE=A + TWO(ON)", "-D", "ON", "-DTWO(x)=2*x", "-O1"]
    said = compiled(tmp_path, head + FILL, *options, "-v", "--depfile=k.d").stderr
    assert re.search(r"read .*deep\.h\n.*describe k\.cl.*compile k\.cl.*wrote k\.gmod", said, re.S)
    assert "my\\ headers/deep.h" in (tmp_path / "k.d").read_text()
    for header in (tmp_path / "my headers").iterdir():
        header.unlink()
    values, stats = filled(tmp_path / "k.gmod", jit=False)
    assert (values, stats.embedded) == ([42, 42], 1)
    values, stats = filled(tmp_path / "k.gmod", embedded="none", cache_dir=tmp_path / "cache")
    assert (values, stats.source) == ([42, 42], 1)
    # PoCL still compiles a cached module's kernels for each size of group.
    cached = {"embedded": "none", "cache_dir": tmp_path / "cache"}
    assert filled(tmp_path / "k.gmod", **cached) == ([42, 42], galileo.ProgramStats(0, 0, 1, 0, 1))
    with pytest.raises(RuntimeError, match="disk cache lacks the machine code"):
        filled(tmp_path / "k.gmod", jit=False, **cached)


def test_sources_as_editors_save_them_give_one_module(tmp_path):
    source, modules = "// é\n#define VALUE \\\n  7\n" + FILL, set()
    windows = source.replace("\n", "\r\n")
    for data in [source.encode(), windows.encode("utf-8-sig"), windows.encode("utf-16")]:
        compiled(tmp_path, data, "--target", "none")
        modules.add((tmp_path / "k.gmod").read_bytes())
    assert len(modules) == 1
    assert filled(tmp_path / "k.gmod", disk_cache=False)[0] == [7, 7]
    with pytest.raises(RuntimeError, match=r"k\.gmod has no native binary"):
        filled(tmp_path / "k.gmod", disk_cache=False, jit=False)


def test_errors_carry_the_users_file_and_line(tmp_path):
    (tmp_path / "part.h").write_text("\n\nint broken(void) { return nowhere; }\n")
    source = '/* two\r\n lines */\r\n#include "part.h"\r\n' + FILL
    said = compiled(tmp_path, source, "--types", "f16", check=False).stderr
    assert re.search(r"with T = f16.*part\.h:3:\d+.*nowhere.*k\.cl:5:\d+.*VALUE", said, re.S)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (
            "kernel void k(read_only image2d_t picture) {}",
            [],
            "picture of the kernel k is an image",
        ),
        ("kernel void k(sampler_t how) {}", [], "how of the kernel k is a sampler"),
        ("kernel void k(read_only pipe int numbers) {}", [], "pipe"),
        ("struct s { global int *p; }; kernel void k(struct s given) {}", [], "pointer"),
        ("int f(void) { return 1; }", [], "no kernel"),
        ('#include "absent.h"', [], "k.cl:1:.*absent.h was not found"),
        (" " * (16 << 20) + FILL, [], "limit of 16777216 bytes"),
        (FILL, ["-DVALUE=1\n#error injected"], "does not end on its own line"),
        (FILL, ["--types=f32,float"], "float.*the types are bool, i8"),
        (FILL, ["--target=sm90"], '"sm90"'),
        (FILL, ["-O4"], "0..=3"),
        (FILL, ["--group=0"], "1 to 8192"),
        (FILL, ["--embed=a[]={0};int b"], "C identifier"),
        (FILL, ["-DVALUE", "--emit=cubin", "--target=none"], "one target"),
        (FILL, ["-DVALUE", "--target=none", "-o", "./k.cl"], "would replace a source"),
        (FILL, ["-DVALUE", "--target=none", "-o", "no/k.gmod"], "cannot write no/k.gmod"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refusal_names_its_cause_and_loses_nothing(tmp_path, source, options, words):
    (tmp_path / "k.gmod").write_text("the old one")
    result = compiled(tmp_path, source, *options, check=False)
    assert result.returncode in (1, 2)
    assert re.search(words, result.stderr, re.S), result.stderr
    saved = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert saved == {"k.cl": source, "k.gmod": "the old one"}


def test_inspect():
    shown = run(COMMAND, "inspect", MODULES / "arguments.gmod").stdout
    for line in [
        "format +1, calling convention 1",
        "kernel fixed, groups of 4x2x1",
        " +table +pointer, read-only +float +4 +4",
        " +c +vector +int3 +16 +16",
        " +given +struct +record +32 +8",
        " +cells +local +int +4 +4",
    ]:
        assert re.search(f"^{line}$", shown, re.M), line
    assert bool(re.search("^target +host ", shown, re.M)) == HAS_BINARIES
    assert "kernel axpy, T = bf16" in run(COMMAND, "inspect", MODULES / "template.gmod").stdout
    assert "not a Galileo module" in run(COMMAND, "inspect", "/dev/zero", check=False).stderr


def test_a_module_that_the_first_release_wrote():
    """This file is never written again: every later release must run it as it is."""
    module = galileo.Module(ROOT / "test/stored/format-1.gmod")
    x, y = galileo.asarray(np.complex64([1, 2j, 3])), galileo.ones(6, dtype=galileo.complex64)
    module.kernel("axpy", galileo.complex64).launch(3, 1j, x[::-1], y[1::2])
    assert_same(y, np.complex64([1, 1 + 3j, 1, -1, 1, 1 + 1j]))
    assert len(module.kernels) == 4


def test_a_group_that_pocl_would_compile_is_refused_without_jit(tmp_path):
    run(COMMAND, "compile", "test/kernels/ranges.cl", "--target=host", "-o", tmp_path / "a.gmod")
    with galileo.Context("cpu", jit=False):
        out = galileo.empty((6, 3, 8), dtype=galileo.int64)
        with pytest.raises(RuntimeError, match="--group 3x1x1"):
            galileo.Module(tmp_path / "a.gmod").kernel("report").launch(6, out, group=3)


def test_the_precompile_command_leaves_nothing_to_compile(tmp_path):
    bare = {"GALILEO_EMBEDDED": "none", "GALILEO_CACHE_DIR": tmp_path}
    command = COMMAND, "precompile", "--device", "cpu", "--kernels", "copy,i16,f32"
    first, second = run(*command, **bare), run(*command, **bare)
    assert first.stdout.startswith("2 programs compiled")
    assert "[2/2] copy_" in first.stderr
    assert second.stdout.startswith("0 programs compiled")
    with galileo.Context("cpu", embedded="none", cache_dir=tmp_path, jit=False) as context:
        assert int(galileo.full(3, 7, dtype=galileo.int16)[2]) == 7
        assert context.program_stats() == galileo.ProgramStats(0, 1, 0, 0, 0)
    as_built = run(*command, GALILEO_CACHE_DIR=tmp_path / "new")
    assert as_built.stdout.startswith("0 programs" if HAS_BINARIES else "2 programs")
    unwritable = {**bare, "GALILEO_CACHE_DIR": "/dev/null/cache"}
    assert "cannot write to the disk cache" in run(*command, check=False, **unwritable).stderr


def test_the_precompile_command_draws_a_bar_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    bare = {"GALILEO_EMBEDDED": "none", "GALILEO_CACHE_DIR": str(tmp_path), "TERM": "xterm"}
    command = [COMMAND, "precompile", "--kernels", "copy,u8"]
    subprocess.run(command, stderr=terminal, env={**os.environ, **bare}, check=True)
    assert re.search(r"[█░]{40} [01]/1", os.read(screen, 1 << 16).decode())


def test_precompiling_reports_and_can_be_cancelled(tmp_path):
    context, calls = galileo.Context("cpu", embedded="none", cache_dir=tmp_path), []
    with pytest.raises(CancelledError, match="after 1 of 5"):
        context.precompile("copy", lambda *call: calls.append(call) or call[0] == 1)
    assert calls == [(0, 5, ""), (1, 5, "copy_8bit")]
    with pytest.raises(ZeroDivisionError):
        context.precompile("copy", lambda done, total, program: 1 / done)
    context.precompile("copy,u8", lambda *call: calls.append(call))
    assert calls[2:] == [(0, 0, "")]
    with pytest.raises(ValueError, match="no disk cache"):
        galileo.Context(disk_cache=False).precompile()


def test_the_limit_on_a_source_counts_what_it_includes(tmp_path):
    (tmp_path / "wide.h").write_text("//" + "x" * (1 << 20) + "\n")
    (tmp_path / "k.cl").write_text('#include "wide.h"\n' * 10_000 + FILL)
    capped = "prlimit", f"--data={200 << 20}", COMMAND
    result = run(*capped, "compile", "k.cl", "--target=none", cwd=tmp_path, check=False, timeout=20)
    assert "16777216 bytes" in result.stderr
