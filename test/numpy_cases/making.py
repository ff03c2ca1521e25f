"""The functions that make arrays from numbers, files and text, and those about types."""

import io
import os
import tempfile

import numpy as np

import galileo

from . import case

FLAGS = [True, False]
TYPES = [np.dtype(code) for code in "?bBiLefdFD"]
ENDS = [0, 1, -2, 2.5, 7, 1j, np.float32(0.5), [1, 2], np.array([[0.5], [3]], "f4")]


def end(call):
    if call.rng.random() < 0.3:
        return call.operand(np.asarray(call.rng.integers(1, 4, call.shape), call.pick("ifdD")))
    return (call.pick(ENDS),) * 2


def has_narrow_ends(call, expected):
    """Ends that are single numbers give the default float, whatever their own types."""
    ends = call.theirs[0]
    is_narrow = any(getattr(x, "dtype", None) == np.float32 for x in ends)
    return is_narrow and not any(map(np.ndim, ends))


def with_step_as_array(call, got, expected):
    return (got[0], galileo.asarray(got[1])) if isinstance(got, tuple) else got, expected


def truncates_powers(call, expected):
    """A power that is an integer but for its last bit may be cut to either neighbour."""
    return call.theirs[1].get("dtype", np.dtype("d")).kind in "iu"


SPACING = {"start": end, "stop": end, "num": [0, 1, 2, 5, 11, -1], "endpoint": FLAGS}
SPACING |= {"retstep": FLAGS, "base": [2, 10.0, 0.5, [2, 3]], "axis": [0, -1, 1]}
case(np.linspace, pools=SPACING, is_deliberate=has_narrow_ends, comparable=with_step_as_array)
case(np.logspace, np.geomspace, pools=SPACING, is_deliberate=truncates_powers, roundings=64)
case(np.indices, pools={"dimensions": [(3,), (2, 3), [2, 0, 1], (), (-1,)]})
case(
    np.fromfunction,
    pools={"function": [lambda *i: i[0] * 2, lambda i, j: i == j], "shape": [(2, 3), (4,), (0, 2)]},
)
case(np.require, pools={"requirements": [None, "C", ["F"], "CW", ["O"], ["C", "F"], ["A"], "X"]})
case(np.fft.fftfreq, np.fft.rfftfreq, pools={"n": [1, 2, 5, 8, 0, -1], "d": [1, 0.5, -2]})
case(np.nan_to_num, pools=dict.fromkeys(["nan", "posinf", "neginf"], (0, 2.5, -7)))
case(np.real_if_close, pools={"tol": [100, 0.9, 1e30]})


def with_special_values(call):
    values = call.values(call.shape, call.dtype)
    if values.dtype.kind in "fc":
        special = call.rng.choice([np.nan, np.inf, -np.inf], call.shape)
        values = np.where(call.rng.random(call.shape) < 0.3, special, values).astype(call.dtype)
    return call.operand(values)


case(np.nan_to_num, np.isposinf, np.isneginf, np.spacing, pools={"x": with_special_values})
case(np.logaddexp2, pools={"x": with_special_values})
# Past the range of floats, NumPy gives a real number an imaginary part of NaN.
case(np.expm1, is_deliberate=lambda call, expected: np.any(expected != expected))
case(np.asarray_chkfinite, pools={"a": with_special_values})

case(np.promote_types, parameters=(["first", "second"], []))
case(np.promote_types, pools={"first": TYPES, "second": TYPES})
case(np.issubdtype, pools={"arg1": TYPES, "arg2": [*TYPES, np.floating, np.integer, float, "f4"]})
case(np.isdtype, pools={"kind": ["bool", "integral", ("real floating", "numeric"), *TYPES, "x"]})
case(np.indices, np.fromfunction, accepted_too=("only supported for booleans",))
case(np.common_type, accepted_too=("has no attribute 'dtype'",))
case(np.common_type, comparable=lambda call, got, expected: (got, np.dtype(expected)))


def written(call, got, expected):
    return call.ours[0][0].getvalue(), call.theirs[0][0].getvalue()


def empty_files(call):
    return io.BytesIO(), io.BytesIO()


def files_of(*contents):
    def draw(call):
        content = call.pick(contents)
        return io.BytesIO(content), io.BytesIO(content)

    return draw


def saved(call):
    np.save(file := io.BytesIO(), call.values(call.shape, call.dtype))
    return files_of(file.getvalue())(call)


def real_files(call):
    """They have no name, and go when they are closed."""
    files = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
    for file in files:
        os.pwrite(file.fileno(), bytes([1, 0, 0, 1] * 8), 0)
    return files


def as_loaded(call, got, expected):
    """The bytes of a file also record the layout, in which the two may differ."""
    ours, theirs = (np.load(io.BytesIO(each)) for each in written(call, got, expected))
    if isinstance(theirs, np.ndarray):
        return galileo.asarray(ours), theirs
    return [galileo.asarray(each) for each in ours.values()], list(theirs.values())


case(np.save, parameters=(["file", "arr"], []))
case(np.savez, np.savez_compressed, parameters=(["file", "x"], ["named"]))
case(np.save, np.savez, np.savez_compressed, pools={"file": empty_files}, comparable=as_loaded)
case(np.savetxt, parameters=(["file", "x"], ["fmt", "delimiter"]), comparable=written)
case(np.savetxt, pools={"file": empty_files, "fmt": ["%g", "%.2f"], "delimiter": [",", " "]})
case(np.load, parameters=(["file"], []), pools={"file": saved})
case(np.loadtxt, np.genfromtxt, parameters=(["file"], ["dtype", "usecols", "unpack"]))
case(np.loadtxt, np.genfromtxt, pools={"usecols": [0, (1, 0)], "unpack": FLAGS})
case(np.loadtxt, np.genfromtxt, pools={"file": files_of(b"1 0\n0 1\n1 1\n", b"# a\n1 1\n")})
case(np.fromfile, parameters=(["file"], ["dtype", "count"]), pools={"file": real_files})
case(np.frombuffer, parameters=(["buffer"], ["dtype", "count"]), pools={"buffer": [b"\1\0" * 16]})
case(np.fromiter, parameters=(["iter", "dtype"], ["count"]), pools={"iter": [range(3), (0.5, 1)]})
case(np.fromstring, parameters=(["string", "dtype", "count", "sep"], []))
case(np.fromstring, pools={"string": ["1, 0, 1"], "sep": [","]})
case(np.fromfile, np.frombuffer, np.fromiter, np.fromstring, pools={"count": [-1, 0, 2]})
case(np.array2string, np.array_repr, np.array_str, parameters=(["a"], ["precision"]))
case(np.array2string, np.array_repr, np.array_str, pools={"precision": [1, 5]})
