"""The public interface as facts, which a later release may only add to.

`python test/interface.py` stores the present one in test/stored, under the version's number.
"""

import inspect
import json
import os
import re

import galileo
import galileo.scipy_fft
from support import COMMAND, ROOT, run

HEADER = ROOT / "include/galileo.h"
RELEASES = sorted(path.parent for path in (ROOT / "test/stored").glob("*/galileo.h"))
# Calls take the sizes of these structs, so fields may be added at their ends.
GROWING = ("_options", "_info", "_stats")


def c_facts(header):
    """Constants, signatures, typedefs, and the type and offset of each field."""
    macros = run("clang-19", "-dM", "-E", header).stdout
    facts = set(re.findall(r"^#define (GALILEO_\w+ -?\d+)$", macros, re.MULTILINE))
    clang = ["clang-19", "-fsyntax-only", header, "-Xclang"]
    for node in json.loads(run(*clang, "-ast-dump=json").stdout)["inner"]:
        if node.get("name", "").startswith("galileo_") and "type" in node:
            facts.add(f"{node['name']}: {node['type']['qualType']}")
    layouts = run(*clang, "-fdump-record-layouts-complete").stdout
    for name, body in re.findall(r"0 \| \w+ (galileo_\w+)\n(.*?)\n\n", layouts + "\n", re.DOTALL):
        *fields, size = (" ".join(line.split()) for line in body.splitlines())
        facts |= {f"{name} {fact}" for fact in fields + [size] * (not name.endswith(GROWING))}
    return facts


def python_names(scope=galileo, path="galileo"):
    """Each public name, with the ways in which a call can pass its arguments."""
    for name in getattr(scope, "__all__", None) or dir(scope):
        value = inspect.getattr_static(scope, name, None) or getattr(scope, name)
        value = getattr(value, "__func__", value)
        is_ours = str(getattr(value, "__module__", "")).startswith("galileo")
        if name.startswith("_") and not (name.endswith("__") and inspect.isfunction(value)):
            continue
        ways = []
        if inspect.isfunction(value):
            for place, each in enumerate(inspect.signature(value).parameters.values()):
                forms = {each.POSITIONAL_ONLY: f"{place}", each.KEYWORD_ONLY: each.name}
                ways.append(forms.get(each.kind, f"{place}={each.name}"))
        yield f"{path}.{name}", ways
        if inspect.ismodule(value) or (inspect.isclass(value) and is_ours):
            yield from python_names(value, f"{path}.{name}")


def command_names():
    commands = run(COMMAND, "--help").stdout.partition("Commands:")[2].partition("help")[0]
    for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        listed = re.findall(
            r"^ +(-\w)?(?:, )?(--[\w-]+)?", run(COMMAND, command, "-h").stdout, re.M
        )
        yield command, sorted({flag for pair in listed for flag in pair if flag})


def variable_names():
    sources = "".join(path.read_text() for path in ROOT.glob("galileo/**/*.rs"))
    sources += (ROOT / "python/galileo/_native.py").read_text()
    return [(name, []) for name in sorted(set(re.findall(r'"(GALILEO_[A-Z_]+)"', sources)))]


def rust_names():
    """Each item of the crate's documentation, with its methods, variants and fields."""
    build = ["--no-deps", "--locked", "--all-features", "--package", "galileo"]
    run("cargo", "doc", *build)
    crate = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "doc/galileo"
    for page in sorted(re.findall(r'<li><a href="([^"#]+)"', (crate / "all.html").read_text())):
        own = (crate / page).read_text().partition('id="trait-implementations"')[0]
        members = re.findall(r'id="(?:\w*method|variant|structfield|assoc\w+)\.(\w+)"', own)
        yield page.removesuffix(".html"), sorted(set(members))


NAMES = {
    "python": lambda: [*python_names(), *python_names(galileo.scipy_fft, "galileo.scipy_fft")],
    "command": command_names,
    "variables": variable_names,
    "rust": rust_names,
}


def listing(kind):
    return "".join(" ".join([name, *parts]) + "\n" for name, parts in NAMES[kind]())


def name_facts(text):
    return {(line.split()[0], word) for line in text.splitlines() for word in line.split()}


if __name__ == "__main__":
    (release := ROOT / "test/stored" / galileo.__version__).mkdir(exist_ok=True)
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", HEADER.read_text(), flags=re.DOTALL)
    (release / "galileo.h").write_text(re.sub(r"\s*\n", "\n", re.sub(r",\s+", ", ", code)).lstrip())
    for kind in NAMES:
        (release / f"{kind}.txt").write_text(listing(kind))
