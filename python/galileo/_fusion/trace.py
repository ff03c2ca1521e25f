"""Records the ops that a function calls on its stand-ins."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _native
from .._core.array import Array
from .._core.operands import as_array, as_number, is_weak
from .._dtype import DType
from .._native import lib
from .._numbers import BINARY
from .arrays import Given, Traced, lift, write
from .numbers import Number, compute
from .tape import Tape


class Trace(Tape):
    """While it is in `recording`, each op calls its method of the same name."""

    lift, write = lift, write

    def stand_in(self, slot: int, keeps_numbers: bool) -> Any:
        value = self.examples[slot]
        if isinstance(value, np.ndarray):
            original, slot = slot, self.derive(as_array, slot, self.first)
            self.uploads[slot] = original
        elif not isinstance(value, Array):
            if keeps_numbers:
                self.pin(repr, slot)
            return value if keeps_numbers else Number(self, slot)
        return Given(self, slot, slot)

    def own(self, x: Array) -> Traced:
        """`x` as a value that the expression computes."""
        traced = self.lift(x)
        return self.cast(traced, traced.dtype) if isinstance(traced, Given) else traced

    def _node(self, x: Any, partner: Array, op: int = 0) -> int:
        if isinstance(x, Number):
            return self.argument(x._slot)
        if not is_weak(x):
            return self.lift(x)._read_node()
        number = as_number(x, partner, op)
        return self.add(lib.galileo_expression_scalar, _native.scalar(number), key=repr(number))

    def _result(self, node: int, out: Array | None) -> Array:
        return Traced(self, node) if out is None else self.write(out, Traced(self, node))

    def cast(self, x: Array, dtype: DType) -> Traced:
        return Traced(self, self.add(lib.galileo_expression_cast, self._node(x, x), dtype.number))

    def unary(self, op: int, x: Array, out: Array | None) -> Array:
        return self._result(self.add(lib.galileo_expression_unary, op, self._node(x, x)), out)

    def binary(self, op: int, x1: Any, x2: Any, partner: Array, out: Array | None) -> Array:
        nodes = self._node(x1, partner, op), self._node(x2, partner, op)
        return self._result(self.add(lib.galileo_expression_binary, op, *nodes), out)

    def where(self, operands: Sequence[Any], partner: Array, out: Array | None) -> Array:
        nodes = [self._node(x, partner) for x in operands]
        return self._result(self.add(lib.galileo_expression_where, *nodes), out)

    def _inside(self, choose: Callable[..., Any], bound: Any, limit: int) -> Any:
        if not isinstance(bound, int):
            return bound
        is_computed = isinstance(bound, Number)
        return compute(self, choose, (bound, limit)) if is_computed else choose(bound, limit)

    def clip(self, x: Array, low: Any, high: Any, out: Array | None) -> Array:
        result: Array = self.cast(x, x.dtype)
        if x.dtype.kind in "iu":
            # A bound beyond the range of the type is one that no element reaches.
            limits = np.iinfo(x.dtype.to_numpy())
            low, high = self._inside(max, low, limits.min), self._inside(min, high, limits.max)
        for name, bound in (("maximum", low), ("minimum", high)):
            result = result if bound is None else self.binary(BINARY[name], result, bound, x, None)
        kinds = x.dtype.kind + result.dtype.kind
        if "c" in kinds:
            raise TypeError(f"clip is not defined for {result.dtype.name}")
        result = self.cast(result, x.dtype) if kinds in ("ff", "ii", "uu", "ui") else result
        return result if out is None else self.write(out, result)

    def reduce(self, op: int, x: Array, options: object, out: Array | None) -> Array:
        arguments = op, self._node(x, x), options
        return self._result(self.add(lib.galileo_expression_reduce, *arguments, key=object()), out)
