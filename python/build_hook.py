"""Builds libgalileo with cargo, and puts it in the wheel with the notices of what it links."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NOTICES = "THIRD-PARTY-NOTICES.txt"


def _build(root: str) -> str:
    if shutil.which("cargo") is None:
        raise RuntimeError("building Galileo needs Rust's cargo: see https://rustup.rs")
    command = ["cargo", "build", "--release", "--locked", "--package", "galileo-capi"]
    report = subprocess.check_output(
        [*command, "--message-format", "json-render-diagnostics"], cwd=root, text=True
    )
    files = [name for line in report.splitlines() for name in json.loads(line).get("filenames", [])]
    return str(next(name for name in files if name.endswith("/libgalileo.so")))


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # `make dist` sets both variables.
        library = os.environ.get("GALILEO_WHEEL_LIBRARY") or _build(self.root)
        if version == "editable":
            destination = f"{self.root}/python/galileo/libgalileo.so.1"
            subprocess.run(["ln", "-sf", library, destination], check=True)
        else:
            build_data["force_include"][library] = "galileo/libgalileo.so.1"
            self._folder = tempfile.TemporaryDirectory()
            notices = f"{self._folder.name}/{NOTICES}"
            subprocess.run(
                [sys.executable, "packaging/notices.py", notices], cwd=self.root, check=True
            )
            information = f"{self.build_config.builder.artifact_project_id}.dist-info"
            build_data["force_include"][notices] = f"{information}/licenses/{NOTICES}"
        # ctypes binds it, so one wheel serves every Python on this platform.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{os.environ.get('GALILEO_WHEEL_PLATFORM', platform)}"
        build_data["pure_python"] = False
