"""Other libraries over Galileo's arrays. library_calls.py has the calls."""

import sys

import pytest

from support import run


@pytest.mark.slow
@pytest.mark.parametrize("library", ["xarray", "dask", "scipy", "sklearn"])
def test_its_calls_stay_on_the_device(library):
    chosen = "test/slow/library_calls.py", "-k", f"test_{library}"
    assert " passed" in run(sys.executable, "-m", "pytest", *chosen, SCIPY_ARRAY_API=1).stdout
