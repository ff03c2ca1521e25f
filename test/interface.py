"""The public interface as facts, which a later release may only add to.

`python test/interface.py` stores the present one in test/stored, under the version's number. It
replaces no file.
"""

import html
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
# Only Galileo makes these.
FROM_HANDLES = [f"galileo.{name}.__init__" for name in ("Array", "DType", "Event", "Kernel")]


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


def cpp_members(node, path):
    is_public = node.get("tagUsed") != "class"
    for member in node.get("inner", []):
        name, kind = member.get("name", ""), member.get("kind", "")
        if kind == "AccessSpecDecl":
            is_public = member["access"] == "public"
        if not is_public or member.get("isImplicit") or name in ("", "detail"):
            continue
        if kind.startswith("Using"):
            continue
        if kind.endswith("TemplateDecl"):
            member = next(each for each in member["inner"] if each.get("name", "").startswith(name))
        if "Template" not in member["kind"]:
            inner = [each for each in member.get("inner", []) if each.get("kind") == "ParmVarDecl"]
            types = [each["type"]["qualType"].replace(" ", "") for each in inner]
            own = path if member.get("isInline") else f"{path}::{name.replace(' ', '')}"
            yield own, [f"{place}={each}" for place, each in enumerate(types)]
            if member["kind"] in ("NamespaceDecl", "CXXRecordDecl"):
                yield from cpp_members(member, own)


def cpp_names():
    """Each public name, with the types of its parameters."""
    clang = ["clang++-19", "-std=c++17", "-Iinclude", "-fsyntax-only", "include/galileo.hpp"]
    dump = run(*clang, "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=galileo").stdout
    for node in json.loads("[" + dump.replace("\n}\n{", "},{") + "]"):
        if node["kind"] == "NamespaceDecl":
            yield from cpp_members(node, "galileo")


def python_names(scope=galileo, path="galileo"):
    """Each public name, with the ways in which a call can pass its arguments."""
    for name in getattr(scope, "__all__", None) or dir(scope):
        value = inspect.getattr_static(scope, name, None) or getattr(scope, name)
        value = getattr(value, "__func__", value)
        is_ours = str(getattr(value, "__module__", "")).startswith("galileo")
        if name.startswith("_") and not (name.endswith("__") and inspect.isfunction(value)):
            continue
        owner = next((c for c in getattr(scope, "__mro__", []) if name in vars(c)), galileo.Array)
        if not owner.__module__.startswith("galileo") or f"{path}.{name}" in FROM_HANDLES:
            continue
        ways = []
        if inspect.isfunction(value):
            for place, each in enumerate(inspect.signature(value).parameters.values()):
                forms = {each.POSITIONAL_ONLY: f"{place}", each.KEYWORD_ONLY: each.name}
                ways.append(forms.get(each.kind, f"{place}={each.name}"))
        yield f"{path}.{name}", ways
        is_our_module = inspect.ismodule(value) and value.__name__.startswith("galileo")
        if is_our_module or (inspect.isclass(value) and is_ours):
            yield from python_names(value, f"{path}.{name}")


def python_attributes():
    context, module = galileo.Context(), galileo.Module(ROOT / "test/stored/format-1.gmod")
    for each in [
        *(context, context.device, context.queue, context.memory_stats(), context.program_stats()),
        *(
            module,
            module.kernel("axpy", galileo.complex64),
            galileo.fft.Plan("fft", 8, galileo.complex64),
        ),
    ]:
        yield f"{type(each).__name__}()", sorted(name for name in vars(each) if name[0] != "_")


def command_names():
    commands = run(COMMAND, "--help").stdout.partition("Commands:")[2].partition("help")[0]
    for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        listed = re.findall(
            r"^ +(-\w)?(?:, )?(--[\w-]+)?", run(COMMAND, command, "-h").stdout, re.M
        )
        yield command, sorted({flag for pair in listed for flag in pair if flag})


def variable_names():
    """Those of the environment, and the macros that the kernels' prelude is given."""
    sources = "".join(path.read_text() for path in ROOT.glob("galileo/**/*.rs"))
    sources += (ROOT / "python/galileo/_native.py").read_text()
    names = set(re.findall(r'"(GALILEO_[A-Z_]+)"', sources)) - {"GALILEO_MATMUL_KERNEL"}
    return [(name, []) for name in sorted(names)]


def rust_names():
    """Each item of the crates' documentation, with its members and its functions' types."""
    crates = ["--package", "galileo", "--package", "galileo-compiler"]
    run("cargo", "doc", "--lib", "--no-deps", "--locked", "--all-features", *crates)
    for name in ("galileo", "galileo_compiler"):
        crate = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "doc" / name
        for page in sorted(re.findall(r'<li><a href="([^"#]+)"', (crate / "all.html").read_text())):
            own = re.split('id="(?:trait-impl|deref-methods)', (crate / page).read_text())[0]
            members = re.findall(r'id="(?:\w*method|variant|structfield|assoc\w+)\.(\w+)"', own)
            for header in re.findall(r'class="code-header">pub [\w ]*fn (.*?)</h4>', own, re.S):
                text = html.unescape(re.sub("<.*?>", "", header))
                members.append(re.sub(r"\b[a-z_]\w*: |,\s*(?=\))|\s", "", text))
            yield f"{name}/{page.removesuffix('.html')}", sorted(set(members))


NAMES = {
    "cpp": cpp_names,
    "python": lambda: [
        *python_names(),
        *python_names(galileo.scipy_fft, "galileo.scipy_fft"),
        *python_attributes(),
    ],
    "command": command_names,
    "variables": variable_names,
    "rust": rust_names,
}


def listing(kind):
    return "".join(" ".join([name, *parts]) + "\n" for name, parts in NAMES[kind]())


def name_facts(text):
    """A parameter such as `1=axis` also keeps the promises `1` and `axis`, which are narrower."""
    facts = {(line.split()[0], word) for line in text.splitlines() for word in line.split()}
    wide = {(name, word) for name, word in facts if re.fullmatch(r"galileo\.\S+", name)}
    return facts | {(name, part) for name, word in wide for part in word.split("=")}


if __name__ == "__main__":
    (release := ROOT / "test/stored" / galileo.__version__).mkdir(exist_ok=True)
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", HEADER.read_text(), flags=re.DOTALL)
    files = {f"{kind}.txt": listing(kind) for kind in NAMES}
    files["galileo.h"] = re.sub(r"\s*\n", "\n", re.sub(r",\s+", ", ", code)).lstrip()
    for name, text in files.items():
        with (release / name).open("x") as file:
            file.write(text)
