"""NumPy's `RandomState`."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

from .. import _dtypes
from .._core.array import Array
from .._core.operands import Operand
from .._runtime import DeviceLike
from ._choices import Choices
from ._distributions import Distributions
from ._philox import Philox
from ._sampling import Size


class RandomState(Distributions, Choices):
    """A generator with NumPy's older names. A seed gives the numbers that `default_rng` gives."""

    def __init__(self, seed: Any = None, *, device: DeviceLike = None) -> None:
        super().__init__(seed if isinstance(seed, Philox) else Philox(seed), device)

    def __repr__(self) -> str:
        return "RandomState(Philox)"

    def seed(self, seed: Any = None) -> None:
        """Start again, from `seed` or from the system's entropy."""
        self._bits.state = Philox(seed).state

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """What `set_state` takes. It is always a dict."""
        return self._bits.state

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Go on from where `get_state` was called."""
        self._bits.state = state

    def random_sample(self, size: Size = None, dtype: Any = None) -> Array:
        """Uniform numbers from 0 up to but not including 1."""
        return self.random(size, dtype)

    def rand(self, *size: SupportsIndex, dtype: Any = None) -> Array:
        """`random`, with an argument for each dimension."""
        return self.random(size, dtype)

    def randn(self, *size: SupportsIndex, dtype: Any = None) -> Array:
        """`standard_normal`, with an argument for each dimension."""
        return self.standard_normal(size, dtype)

    def randint(
        self,
        low: Operand,
        high: "Operand | None" = None,
        size: Size = None,
        dtype: Any = _dtypes.int64,
    ) -> Array:
        """Integers from `low` up to but not including `high`, or from 0 up to `low`."""
        return self._integers(low, high, size, dtype, False)

    def random_integers(
        self, low: Operand, high: "Operand | None" = None, size: Size = None
    ) -> Array:
        """Integers from `low` to `high`, or from 1 to `low`, with both ends included."""
        low, high = (1, low) if high is None else (low, high)
        return self._integers(low, high, size, _dtypes.int64, True)

    def choice(
        self, a: Operand, size: Size = None, replace: bool = True, p: "Operand | None" = None
    ) -> Array:
        """A sample of `a`, or of the integers below `a`, with the probabilities `p`."""
        return self._choice(a, size, replace, p, 0)

    def permutation(self, x: Operand) -> Array:
        """`x` in a random order along its first axis, or the integers below `x` in one."""
        return self._permutation(x, 0)

    def shuffle(self, x: Any) -> None:
        """Put an array or a list in a random order along its first axis."""
        self._shuffle(x, 0)
