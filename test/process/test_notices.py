"""The licence notices that go into the wheel and the archive."""

import re
import sys

from support import run


def test_every_linked_crate_has_its_notice(tmp_path):
    run(sys.executable, "packaging/notices.py", tmp_path / "notices")
    notices = (tmp_path / "notices").read_text()
    tree = run("cargo", "tree", "--locked", "-p", "galileo-cli", "-e", "normal,no-proc-macro")
    crates = set(re.findall(r"(?m) ([\w-]+) v(\S+)$", tree.stdout))
    assert {"zstd-sys", "encoding_rs", "ocl"} <= {name for name, _ in crates}
    assert [crate for crate in crates if "\n{} {} (".format(*crate) not in notices] == []
    # These are in the bundled C library, in a second licence file, and in the toolchains.
    for words in ["Meta Platforms", "WHATWG (Apple", "PoCL's kernel library", "Rust Project Dev"]:
        assert words in notices
    assert "\ncbindgen " not in notices
