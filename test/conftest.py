import functools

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
