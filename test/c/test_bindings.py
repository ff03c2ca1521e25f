"""Each C call has a form in C++, Rust and Python, and the Python package has no import cycle."""

import ast
import graphlib
import re

import pytest

from galileo._ffi.abi import SIGNATURES
from support import ROOT, run

PACKAGE = ROOT / "python/galileo"
# For each language, the calls that it does without, each with what serves in its place.
CPP_HAS_INSTEAD = {
    r"(python|dlpack_capsule)_\w+": "nothing, since they are for CPython",
    r"elementwise_options_init": "nothing, since that struct has no fields",
    r"event_wait": "event_wait_with",
    r"argument_vector": "argument_elements",
    r"tensor_(read|write)_with": "tensor_record_ready, and a wait with options",
}
PYTHON_HAS_INSTEAD = {
    r"\w+_retain": "references to its objects",
    r"(scalar|argument)_\w+": "the same structs, filled in",
    r"dtype_(name|size)": "the generated table of types",
    r"elementwise_options_init": "nothing, since that struct has no fields",
    r"wait_options_init|event_wait": "event_wait_with, with every option given",
    r"copy": "cast to the same type",
    r"put": "put_nd",
    r"\w+_with_codes": "the forms that wait, and raise LinAlgError",
    r"tensor_(slice|select)": "tensor_index",
    r"tensor_get_context": "the context that each array holds",
    r"tensor_print": "NumPy's layout of text",
    r"tensor_(read|write)_(with|async)|tensor_record_ready": "from_host, whose copies give events",
}


def lacking(sources, instead):
    """The calls that `sources` do not name. Each exception must still be needed."""
    missing = {name.removeprefix("galileo_") for name in SIGNATURES.keys() - set(sources)}
    for pattern in instead:
        excused = {name for name in missing if re.fullmatch(pattern, name)}
        assert excused, f"{pattern} is no longer an exception"
        missing -= excused
    return missing


def test_each_call_has_a_cpp_form():
    expanded = run("g++", "-std=c++17", "-Iinclude", "-E", "include/galileo.hpp").stdout
    files = re.split(r'^# \d+ "', expanded, flags=re.MULTILINE)
    own = "".join(text for text in files if text.startswith("include/galileo/"))
    assert lacking(re.findall(r"\bgalileo_\w+", own), CPP_HAS_INSTEAD) == set()


def test_each_call_has_a_python_form():
    texts = [path.read_text() for path in PACKAGE.rglob("*.py") if path.name != "abi.py"]
    named = set(re.findall(r"\bgalileo_\w+", "".join(texts)))
    # Where a function takes no `out`, assignment does what the `_into` form does.
    assert lacking(named | {f"{name}_into" for name in named}, PYTHON_HAS_INSTEAD) == set()


def test_each_op_has_a_rust_form():
    """A function from the table is one call of a public Rust method. Any other may hide an op."""
    generated = (ROOT / "galileo-capi/src/ops/generated.rs").read_text()
    header = (ROOT / "include/galileo.h").read_text()
    ends = r"galileo_tensor \*+out\)"
    ops = set(re.findall(rf"galileo_status galileo_(\w+)\([^)]*{ends}", header))
    by_hand = ops - set(re.findall(r"fn galileo_(\w+)\(", generated))
    constructors = {"new", "adopt", "from_host", "from_scalar", "from_dlpack"}
    assert by_hand == {f"tensor_{name}" for name in (*constructors, "from_dlpack_unversioned")}


def imports(path):
    """The package's modules that this one imports when it runs."""
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.Import) and any(each.name == "galileo" for each in node.names):
            yield PACKAGE / "__init__.py"
        elif isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for each in node.names:
                places = (base / each.name, base)
                files = [f for p in places for f in (p.with_suffix(".py"), p / "__init__.py")]
                yield next(file for file in files if file.is_file())


def test_pythons_imports_point_one_way():
    graph = {path: set(imports(path)) for path in PACKAGE.rglob("*.py")}
    assert PACKAGE / "_core/array.py" in graph[PACKAGE / "_core/calls.py"]
    graphlib.TopologicalSorter(graph).prepare()
    graph[PACKAGE / "_core/array.py"].add(PACKAGE / "__init__.py")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(graph).prepare()
