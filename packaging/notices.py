"""Writes the licence notices of all that the library and the command link or embed.

    python3 packaging/notices.py OUTPUT

The wheel's build runs this too, so it needs only cargo and the standard library.
"""

import html
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ["--package", "galileo-capi", "--package", "galileo-cli"]
NOTICE_NAME = re.compile(r"(?i)(un)?licen[cs]e|copying|copyright|notice")
# Compilers link these libraries' built-in functions into the kernels' binaries.
KERNEL_LIBRARIES = {
    "libclc, in NVIDIA cubins and PTX": ["doc/libclc*/copyright", "licenses/libclc*/*"],
    "PoCL's kernel library, in its binaries": ["doc/libpocl*/copyright", "licenses/pocl*/*"],
    "Intel's built-in functions, in its GPU binaries": ["doc/libigc*/copyright"],
}
PREFACE = """Galileo's binaries may contain the following software. Where its authors offer a choice
of licences, all of their texts are given. Galileo takes zstd under its BSD licence."""

# What is covered, and the text.
Notice = tuple[str, str]


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace").strip()


def crate_notices() -> Iterator[Notice]:
    """Each linked crate's files, at any depth, since a crate may bundle a C library."""
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = output("cargo", "tree", "--locked", *SHIPPED, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platform = ["--filter-platform", output("rustc", "--print", "host-tuple").strip()]
    metadata = output("cargo", "metadata", "--locked", "--format-version", "1", *platform)
    for crate in json.loads(metadata)["packages"]:
        if crate["source"] is None or (crate["name"], f"v{crate['version']}") not in linked:
            continue
        title = f"{crate['name']} {crate['version']} ({crate['license']})"
        folder = Path(crate["manifest_path"]).parent
        named = (file for file in sorted(folder.rglob("*")) if NOTICE_NAME.match(file.name))
        files = [file for file in named if file.is_file()]
        yield from ((f"{title}: {file.relative_to(folder)}", read(file)) for file in files)
        if not files:
            if "Apache-2.0" not in re.split(" OR |/", crate["license"] or ""):
                sys.exit(f"{title} has no licence file, and does not offer Apache-2.0")
            yield f"{title}, by {', '.join(crate['authors'])}", read(ROOT / "LICENSE-APACHE")


def toolchain_notices() -> Iterator[Notice]:
    """Those of the tools that are installed, which include all that the build can have used."""
    for title, patterns in KERNEL_LIBRARIES.items():
        files = {file for pattern in patterns for file in Path("/usr/share").glob(pattern)}
        yield from ((title, read(file)) for file in sorted(files) if file.is_file())
    if rocm := os.environ.get("GALILEO_ROCM_LIBS"):
        for folder in Path(rocm).absolute().parents[:3]:
            for file in folder.glob("share/doc/[Rr][Oo][Cc]m-[Dd]evice-[Ll]ibs/LICENSE.TXT"):
                yield "ROCm's device libraries, in AMD code objects", read(file)
    # `make dist` sets this, since it links with zig.
    if zig := os.environ.get("GALILEO_ZIG_FOLDER"):
        for name in ("LICENSE", "lib/libunwind/LICENSE.TXT"):
            yield "Zig's run-time support and libunwind", read(Path(zig, name))
    sysroot = Path(output("rustc", "--print", "sysroot").strip())
    for file in sysroot.glob("share/doc/rust*/COPYRIGHT-library.html"):
        text = html.unescape(re.sub("<[^>]*>", "", read(file)))
        yield "Rust's standard library", re.sub(r"\n\s*\n", "\n\n", text).strip()


def document() -> str:
    """Each text appears once, under the names of all that it covers."""
    covered: dict[str, dict[str, None]] = {}
    for title, text in [*crate_notices(), *toolchain_notices()]:
        covered.setdefault(text, {})[title] = None
    rule = "=" * 100
    parts = ["\n".join([rule, *titles, rule, "", text]) for text, titles in covered.items()]
    return "\n\n".join([PREFACE, *parts]) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: packaging/notices.py OUTPUT")
    Path(sys.argv[1]).write_text(document(), encoding="utf-8")
