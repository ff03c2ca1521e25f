import functools
import os
import shutil
from pathlib import Path

import numpy as np
import pyopencl
import pytest

from support import run

# Its own loader must start before any context is made: see docs/memory.md.
pyopencl.get_platforms()


@pytest.fixture
def rng():
    return np.random.default_rng(2024)


@pytest.fixture(scope="session")
def layer_library(tmp_path_factory):
    """Builds one of the OpenCL layers in test/layers."""

    @functools.cache
    def build(source):
        library = tmp_path_factory.mktemp("layer") / "layer.so"
        compiler = ["c++", "-std=c++17"] if source.endswith("pp") else ["cc"]
        flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror"]
        run(*compiler, *flags, f"test/layers/{source}", "-o", library)
        return library

    return build


@pytest.fixture
def unusable_driver(layer_library, tmp_path):
    """Gives variables that add layers/unusable_driver.c to the drivers, or make it the only one."""

    def variables(flaw, alone=False):
        (vendors := tmp_path / "vendors").mkdir()
        (vendors / "mock.icd").write_text(f"{layer_library('unusable_driver.c')}\n")
        # The Khronos loader needs the last slash.
        chosen = {"OCL_ICD_VENDORS": f"{vendors}/", "DRIVER_FLAW": flaw, "GALILEO_DEVICE": None}
        if alone:
            return {**chosen, "OCL_ICD_FILENAMES": None}
        for file in Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")).glob("*.icd"):
            shutil.copy(file, vendors)
        return chosen

    return variables
