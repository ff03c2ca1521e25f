"""What was written against a release keeps working: see docs/compatibility.md."""

import pytest

import galileo
from interface import HEADER, NAMES, RELEASES, c_facts, listing, name_facts
from support import compile_c, run

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@each_release
def test_the_c_abi_only_grows(release):
    assert c_facts(release / "galileo.h") - c_facts(HEADER) == set()


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("GALILEO_DTYPE_F32 12", "GALILEO_DTYPE_F32 17", "GALILEO_DTYPE_F32 12"),
        ("galileo_context_trim(", "galileo_context_cut(", "galileo_context_trim"),
        ("uint64_t bytes);", "uint32_t bytes);", "galileo_context_set_pool_limit"),
        ("int32_t galileo_node;", "int64_t galileo_node;", "galileo_node: int32_t"),
        ("int32_t jit;", "int32_t first, jit;", "8 | int32_t jit"),
        ("double parts[2];", "double parts[2]; char more[17];", "galileo_scalar | [sizeof=24"),
    ],
)
def test_a_break_would_show(tmp_path, old, new, lost):
    (broken := tmp_path / "galileo.h").write_text(HEADER.read_text().replace(old, new))
    assert lost in "\n".join(c_facts(RELEASES[0] / "galileo.h") - c_facts(broken))


@each_release
def test_a_program_built_against_the_old_header(tmp_path, release):
    program = compile_c(release / "program.c", tmp_path / "program")
    assert run(program).stdout == (release / "output.txt").read_text()


@each_release
@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.slow] * (kind == "rust")) for kind in NAMES]
)
def test_names_only_grow(release, kind):
    promised = name_facts((release / f"{kind}.txt").read_text())
    assert len(promised) > 10
    assert promised - name_facts(listing(kind)) == set()


def test_the_cpp_namespace_names_this_release():
    release = "_".join(galileo.__version__.split(".")[:2])
    for header in HEADER.parent.glob("galileo/*.hpp"):
        assert f"inline namespace v{release} {{" in header.read_text()
