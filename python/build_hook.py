"""Builds libgalileo with cargo, and puts it in the wheel."""

import json
import shutil
import subprocess
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("cargo") is None:
            raise RuntimeError("building Galileo needs Rust's cargo: see https://rustup.rs")
        command = ["cargo", "build", "--release", "--locked", "--package", "galileo-capi"]
        report = subprocess.check_output(
            [*command, "--message-format", "json-render-diagnostics"], cwd=self.root, text=True
        )
        files = [
            name for line in report.splitlines() for name in json.loads(line).get("filenames", [])
        ]
        library = next(name for name in files if name.endswith("/libgalileo.so"))

        if version == "editable":
            destination = f"{self.root}/python/galileo/libgalileo.so.1"
            subprocess.run(["ln", "-sf", library, destination], check=True)
        else:
            build_data["force_include"][library] = "galileo/libgalileo.so.1"
        # ctypes binds it, so one wheel serves every Python on this platform.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
