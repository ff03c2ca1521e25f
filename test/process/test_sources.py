"""What `galileo compile` makes of users' sources: names, headers, diagnostics and the prelude."""

import re

import numpy as np
import pytest

import galileo
from support import COMMAND, assert_close, assert_same, run

STORE = "kernel void store(global int *x) { *x = VALUE; }\n"


def compiled(folder, files, *options, check=True):
    """What the command prints for k.cl, which is one of `files`."""
    for name, text in files.items():
        (folder / name).write_text(text)
    command = COMMAND, "compile", "k.cl", *options
    result = run(*command, cwd=folder, check=check, GALILEO_TARGETS=None)
    assert check or result.returncode == 1
    return result.stderr


def stored(folder):
    with galileo.Context("cpu", disk_cache=False):
        x = galileo.asarray(np.int32([-1]))
        galileo.Module(folder / "k.gmod").kernel("store").launch(1, x)
        return np.asarray(x)[0]


@pytest.mark.parametrize("target", ["host", "none"])
def test_the_names_of_built_in_functions_are_kept(tmp_path, target):
    source = """
        struct step { int by; };
        kernel void normalize(GALILEO_VIEW(int, length), int max, struct step mix) {
            GALILEO_AT(length, 0) = max + mix.by + GALILEO_COUNT(length);
        }
        kernel void _cl_mine(int _cl_own) {}
        kernel void a(void) {}
    """
    assert compiled(tmp_path, {"k.cl": source}, "--target", target) == ""
    with galileo.Context("cpu", disk_cache=False):
        module, x = galileo.Module(tmp_path / "k.gmod"), galileo.asarray(np.int32([0, 0]))
        assert [name for name, _ in module.kernels] == ["_cl_mine", "a", "normalize"]
        normalize = module.kernel("normalize")
        normalize.launch(1, x, 10, np.int32(30).tobytes())
        assert_same(x, np.int32([42, 0]))
        described = [(each.name, each.type_name) for each in normalize.parameters]
        assert described == [("length", "int"), ("max", "int"), ("mix", "struct step")]
        assert module.kernel("_cl_mine").parameters[0].name == "_cl_own"


@pytest.mark.parametrize(
    "form",
    [
        "#pragma once\n{includes}{body}",
        "// Licence.\n#ifndef H{n}\n#define H{n}\n{includes}{body}#endif /* H{n} */\n",
        "{includes}#if !defined(H{n})\n{body}#define H{n} 1\n#endif\n",
        "#ifndef H{n}\n#define H{n}\n#ifdef _MSC_VER\n#pragma once\n#endif\n{includes}{body}#endif",
        "#pragma once\n#if defined __OPENCL_VERSION__ && ON\n{includes}#endif\n{body}",
    ],
    ids=["pragma", "guard", "outside", "both", "conditional"],
)
def test_headers_that_each_include_all_earlier_ones(tmp_path, form):
    files = {"k.cl": '#define ON 1\n#include "39.h"\n#define VALUE C39\n' + STORE}
    for n in range(40):
        includes = "".join(f'#include "{earlier}.h"\n' for earlier in reversed(range(n)))
        body = f"enum {{ C{n} = {f'C{n - 1} + 1' if n else 3} }};\n"
        files[f"{n}.h"] = form.format(n=n, includes=includes, body=body)
    assert compiled(tmp_path, files, "--target=none") == ""
    assert (tmp_path / "k.gmod").stat().st_size < 50_000
    assert stored(tmp_path) == 42


def test_a_header_is_left_out_only_where_it_has_been_included(tmp_path):
    """Each constant is declared exactly once only if every include counts as it does in C."""
    files = {f"{name}.h": f"#pragma once\nenum {{ {name} = 1 }};\n" for name in "ABCDEF"}
    files["outer.h"] = '#ifndef OUTER\n#define OUTER\n#include "D.h"\n#endif\n'
    files["early.h"] = '#pragma once\n#ifdef LATE\n#include "E.h"\n#endif\n'
    files["again.h"] = "#ifndef AGAIN\n#define AGAIN\n+ 10\n#endif\n"
    files["plain.h"] = "+ 100\n"
    files["k.cl"] = """
        #ifdef NO_DRIVER_HAS_THIS
        #include "A.h"
        #else
        #include "B.h"
        #endif
        #include "A.h"
        #include "B.h"
        #define ALIAS SWITCH
        #if ALIAS
        #include "C.h"
        #endif
        #define SWITCH 1
        #if ALIAS
        #include "C.h"
        #endif
        #include "outer.h"
        #include "D.h"
        #ifdef __OPENCL_VERSION__
        #include "early.h"
        #endif
        #define LATE
        #include "early.h"
        #ifdef LATE
        #include "E.h"
        #endif
        #if 0
        #include "F.h"
        #elif 1
        #include "F.h"
        #endif
        enum { VALUE = A + B + C + D + E + F
        #include "again.h"
        #include "again.h"
        #undef AGAIN
        #include "again.h"
        #include "plain.h"
        #include "plain.h"
        };
    """
    files["k.cl"] += STORE
    compiled(tmp_path, files, "--target=none", "-DOUTER")
    assert stored(tmp_path) == 226


def test_a_nul_does_not_end_the_source(tmp_path):
    source = "kernel void first(void) {}\n// \0\n#define VALUE 7\n" + STORE
    compiled(tmp_path, {"k.cl": source}, "--target=none")
    assert stored(tmp_path) == 7


@pytest.mark.parametrize("options", [[], ["--target=none"], ["--types=f32,complex64"]])
def test_a_warning_is_shown_once_with_its_position(tmp_path, options):
    files = {
        "my part.h": "#define SET(z) z[4] = 1\n#warning mind this\n",
        "k.cl": '#include "my part.h"\nkernel void k(global int *x) {\n'
        "    int z[2]; z[3] = 1;\n    SET(z);\n}\n",
    }
    lines = compiled(tmp_path, files, *options).splitlines()
    starts = ["k.cl:3:15: warning: array index 3", "k.cl:4:5: warning: array index 4"]
    starts.append("my part.h:2:2: warning: mind this")
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts
    assert (tmp_path / "k.gmod").exists()


def test_errors_come_without_the_drivers_noise(tmp_path):
    source = "kernel void k(global int *x) {\n    int z[2]; z[3] = 1;\n    *x = nowhere;\n}\n"
    _, *lines = compiled(tmp_path, {"k.cl": source}, check=False).splitlines()
    assert [re.match(r"k\.cl:\d+:\d+: \w+", line)[0] for line in sorted(lines)] == [
        "k.cl:2:15: warning",
        "k.cl:3:10: error",
    ]
    said = compiled(tmp_path, {"k.cl": "int g(int);\n#define VALUE g(1)\n" + STORE}, check=False)
    assert "Cannot find symbol g" in said


@pytest.mark.parametrize(
    ("functions", "target", "words"),
    [
        ("int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }", "host", "1:35: .*f calls f"),
        (
            "int f(int);\nint g(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\n"
            "int f(int n) { return n < 2 ? n : g(n - 1) * g(n - 3); }",
            "none",
            "k.cl:2:35: error: .*f calls g calls f",
        ),
        (
            "#define F f\nint f(int n) { return n < 2 ? n : F(n - 1) + F(n - 2); }",
            "host",
            "[Rr]ecursion",
        ),
    ],
    ids=["direct", "mutual", "in a macro"],
)
def test_recursion_is_refused(tmp_path, functions, target, words):
    source = f"{functions}\n#define VALUE f(*x)\n{STORE}"
    said = compiled(tmp_path, {"k.cl": source}, "--target", target, check=False)
    assert re.search(words, said), said
    assert not re.search("overflow|SIG", said), said
    assert not (tmp_path / "k.gmod").exists()


@pytest.mark.parametrize("options", [[], ["--types=f32"], ["--types=complex64"]])
def test_complex_functions_need_no_template_of_their_type(tmp_path, options):
    source = """
        kernel void both(global galileo_complex64 *a, global galileo_complex128 *b) {
            const size_t i = get_global_id(0);
            a[i] = galileo_multiply(galileo_exp(a[i]), a[i]);
            b[i] = galileo_divide(galileo_sqrt(b[i]), (galileo_complex128){galileo_abs(b[i]), 0});
        }
    """
    assert compiled(tmp_path, {"k.cl": source}, "--target=none", *options) == ""
    z = np.array([1 + 2j, -0.5j, -3 + 0.25j])
    with galileo.Context("cpu", disk_cache=False):
        a, b = galileo.asarray(z.astype(np.complex64)), galileo.asarray(z)
        galileo.Module(tmp_path / "k.gmod").kernel("both").launch(3, a, b)
        assert_close(a, (np.exp(z) * z).astype(np.complex64))
        assert_close(b, np.sqrt(z) / abs(z))
