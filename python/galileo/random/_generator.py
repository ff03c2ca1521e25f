"""NumPy's `Generator`."""

from typing import Any

from .. import _dtypes
from .._core.array import Array, require_array
from .._core.operands import Operand, as_array
from .._functions.views import reshape
from .._runtime import DeviceLike
from ._choices import Choices
from ._distributions import Distributions
from ._philox import Philox
from ._sampling import Sampling, Size


class Generator(Distributions, Choices):
    """Draws arrays from a sequence of random bits. `default_rng` makes one.

    An array goes where those among its parameters are, else to `device`, else to the current one.
    """

    def __init__(self, bit_generator: Philox, device: DeviceLike = None) -> None:
        if not isinstance(bit_generator, Philox):
            raise TypeError(
                f"a Generator takes a galileo.random.Philox, not {type(bit_generator).__name__}: "
                "default_rng(seed) makes both"
            )
        super().__init__(bit_generator, device)

    def __repr__(self) -> str:
        return "Generator(Philox)"

    @property
    def bit_generator(self) -> Philox:
        """What holds its state."""
        return self._bits

    def spawn(self, n_children: int) -> list["Generator"]:
        """Independent generators, such as one for each thread or process."""
        return [Generator(bits, self._device) for bits in self._bits.spawn(n_children)]

    def integers(
        self,
        low: Operand,
        high: "Operand | None" = None,
        size: Size = None,
        dtype: Any = _dtypes.int64,
        endpoint: bool = False,
    ) -> Array:
        """Integers from `low` up to `high`, or from 0 up to `low`. `endpoint` includes the end."""
        return self._integers(low, high, size, dtype, endpoint)

    def choice(
        self,
        a: Operand,
        size: Size = None,
        replace: bool = True,
        p: "Operand | None" = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """A sample of `a` along `axis`, or of the integers below `a`, with the probabilities `p`.

        Its order is random whatever `shuffle` says.
        """
        return self._choice(a, size, replace, p, axis)

    def permutation(self, x: Operand, axis: int = 0) -> Array:
        """`x` in a random order along `axis`, or the integers below `x` in one."""
        return self._permutation(x, axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Put an array or a list in a random order along `axis`."""
        self._shuffle(x, axis)

    def permuted(self, x: Operand, *, axis: int | None = None, out: Array | None = None) -> Array:
        """`x` with each line along `axis`, or with all its elements, in its own random order."""
        x = as_array(x, self._context(out))
        if out is not None and require_array("out", out).shape != x.shape:
            raise ValueError(f"out has shape {out.shape}, but x has shape {x.shape}")
        if axis is not None:
            return self._shuffled(x, axis, True, out)
        result = reshape(self._shuffled(reshape(x, (-1,)), 0, False, None), x.shape)
        if out is None:
            return result
        out[...] = result
        return out


def default_rng(seed: Any = None, *, device: DeviceLike = None) -> Generator:
    """A generator from an integer, a sequence of them, a SeedSequence, or by default the system's
    entropy. Given another generator, it draws from that one's state."""
    if isinstance(seed, Generator) and device is None:
        return seed
    bits = seed._bits if isinstance(seed, Sampling) else seed
    return Generator(bits if isinstance(bits, Philox) else Philox(bits), device)
