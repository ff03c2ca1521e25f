"""Seeded programs of elementwise calls on views, with mutation, releases and several queues."""

import numpy as np

import galileo

TYPES = {
    "floats": ["f4"],
    "doubles": ["f8", "f8", "i4"],
    "integers": ["i4", "i4", "u1", "i8"],
    "halves": ["f2", "f2", "f4"],
    "mixed": ["f4", "f4", "f8", "c8", "i2", "?"],
}
UNARY = ["abs", "square", "sin", "tanh", "isnan", "conj", "logical_not"]
BINARY = ["add", "add", "multiply", "multiply", "subtract", "divide", "maximum", "less", "equal"]
PLAIN = galileo.Context(fusion="off")


class Program:
    """What it does depends on the seed alone. `seen` has the bytes of all that it has read."""

    def __init__(self, seed, context, types, side=9, queues=1):
        self.rng, self.side, self.seen = np.random.default_rng(seed), side, []
        self.types = TYPES[types]
        self.queues = [context.queue, *(galileo.Queue(context) for _ in range(queues - 1))]
        with context:
            self.arrays = [self.upload() for _ in range(4)]

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def upload(self):
        values = self.rng.uniform(0, 4, (self.side, self.side))
        return galileo.asarray(values.astype(self.pick(self.types)))

    def view(self, shape, can_broadcast=True):
        """Some array's elements in `shape`, at any offset, direction or order."""
        fitting = [x for x in self.arrays if min(x.shape) >= max(shape) or x.shape == shape]
        x, odds = self.pick(fitting), self.rng.random()
        if x.shape == shape and odds < 0.8:
            return x
        x = x.T if odds < 0.1 and min(x.shape) >= max(shape) else x
        first = [self.rng.integers(have - n + 1) for have, n in zip(x.shape, shape, strict=True)]
        x = x[first[0] : first[0] + shape[0], first[1] : first[1] + shape[1]]
        views = [x] * 6 + [x[::-1], x[:, ::-1]] + [x[:1], x[:, :1]] * can_broadcast
        return self.pick(views)

    def expression(self, shape, depth):
        if depth == 0:
            return self.view(shape)
        x, odds = self.expression(shape, depth - 1), self.rng.random()
        if odds < 0.15:
            return getattr(galileo, self.pick(UNARY))(x)
        if odds < 0.25:
            return galileo.astype(x.real, self.pick(self.types))
        y = self.pick([2, 3]) if odds < 0.45 else self.expression(shape, self.rng.integers(depth))
        if odds > 0.9:
            return galileo.where(self.view(shape).real > 2, x, y)
        if odds > 0.85:
            return galileo.clip(x.real * 1, 1, 3)
        name = self.pick(BINARY)
        if name in ("maximum", "less"):
            x, y = x.real, y.real
        return getattr(galileo, name)(x * 1 if x.dtype == galileo.bool else x, y)

    def statement(self):
        inner = self.side - 2
        shape = self.pick([(self.side, self.side)] * 2 + [(inner, inner)] * 2 + [(1, inner)])
        odds, value = self.rng.random(), self.expression(shape, self.rng.integers(4))
        target = self.view(shape, can_broadcast=False)
        if odds < 0.3:
            self.arrays.append(galileo.broadcast_to(value, shape).copy())
        elif odds < 0.55:
            target[...] = value.real
        elif odds < 0.7 and np.can_cast(value.dtype, target.dtype):
            target += value
        elif odds < 0.78:
            target[...] = 1
        elif odds < 0.83:
            self.arrays[self.rng.integers(4)] = self.upload()
        elif odds < 0.88:
            self.read(galileo.max(galileo.abs(value), axis=0))
        elif odds < 0.9:
            self.read(value)
        if len(self.arrays) > 4 and self.rng.random() < 0.25:
            del self.arrays[self.rng.integers(4, len(self.arrays))]

    def read(self, x):
        self.seen.append(bits(x))

    def run(self, statements):
        for _ in range(statements):
            with self.pick(self.queues[:1] * 3 + self.queues):
                self.statement()
        for x in self.arrays:
            self.read(x)
        return self.seen


def bits(x, with_nans=False):
    """Which of two NaNs arithmetic passes on is up to the compiler, so most often all are one."""
    raw = np.asarray(x.copy().reshape(-1).view(galileo.uint8))
    if not with_nans and galileo.isdtype(x.dtype, ("real floating", "complex floating")):
        parts = galileo.asarray(raw, device=PLAIN).view(x.real.dtype)
        raw.reshape(parts.size, -1)[np.asarray(galileo.isnan(parts))] = 255
    return x.dtype, x.shape, raw.tobytes()
