"""Builds libgalileo with cargo, and puts it in the wheel with the notices of what it links."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NOTICES = "THIRD-PARTY-NOTICES.txt"


def _build(root: str, name: str) -> str:
    if shutil.which("cargo") is None:
        raise RuntimeError("building Galileo needs Rust's cargo: see https://rustup.rs")
    command = ["cargo", "build", "--release", "--locked", "--package", "galileo-capi"]
    report = subprocess.check_output(
        [*command, "--message-format", "json-render-diagnostics"], cwd=root, text=True
    )
    files = [path for line in report.splitlines() for path in json.loads(line).get("filenames", [])]
    return str(next(path for path in files if os.path.basename(path) == name))


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        names = runpy.run_path(f"{self.root}/python/galileo/_ffi/library_name.py")
        packaged = f"galileo/{names['INSTALLED']}"
        # `make dist` sets both variables.
        library = os.environ.get("GALILEO_WHEEL_LIBRARY") or _build(self.root, names["BUILT"])
        if version == "editable":
            destination = f"{self.root}/python/{packaged}"
            subprocess.run(["ln", "-sf", library, destination], check=True)
        else:
            build_data["force_include"][library] = packaged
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
