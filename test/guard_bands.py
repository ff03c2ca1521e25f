"""A pytest plugin, `-p guard_bands`, for a run with the library of layers/guards.cpp loaded.

Without a pool, each buffer has its exact size, and is checked as soon as it is no longer used.
"""

import ctypes
import os

import pytest

import galileo

# These test the pool, or work that is under way, and the layer defeats both.
LEFT_OUT = ["dlpack", "events", "host_memory", "interop", "memory", "queues"]


def pytest_ignore_collect(collection_path):
    return collection_path.stem.removeprefix("test_") in LEFT_OUT or None


def pytest_collection_modifyitems(items):
    """These need kernels to see the host's own addresses, and the device poses as discrete."""
    names = (
        "test_a_pointer_to_vectors_is_aligned_or_refused",
        "test_gpu_style_kernels_on_a_cpu_refuse_an_unaligned_cl_mem",
        "test_an_update_shows_in_numpy_memory_that_is_shared",
    )
    items[:] = [item for item in items if item.originalname not in names]


@pytest.fixture(scope="session", autouse=True)
def guard_bands():
    layer = ctypes.CDLL(os.environ["OPENCL_LAYERS"].split(":")[-1])
    galileo.context_of().set_pool_limit(0)
    galileo.empty(1)
    assert layer.buffers_checked() > 0, "the OpenCL loader does not use the layer"
    yield
    galileo.context_of().trim()
