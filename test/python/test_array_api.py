"""The array API standard: its names and signatures, and the functions beyond the kernels' own."""

import copy
import inspect
import pickle

import array_api_strict as strict
import ml_dtypes
import numpy as np
import pytest

import galileo
from support import ROOT, assert_close, assert_same, random

AFTER_2024 = ["broadcast_shapes", "eig", "eigvals"]


def standard(theirs):
    names = theirs.__all__ if hasattr(theirs, "__all__") else dir(theirs)
    return [name for name in names if "strict" not in name.lower() and name[0] != "_"]


@pytest.mark.parametrize("part", [None, "fft", "linalg"])
def test_every_name_is_there_with_the_standards_signature(part):
    theirs, ours = (getattr(each, part) if part else each for each in (strict, galileo))
    names = set(standard(theirs)) - set(AFTER_2024)
    assert len(names) > 10
    assert names - set(dir(ours)) == set()
    for name in (name for name in names if inspect.isfunction(getattr(theirs, name))):
        wanted = inspect.signature(getattr(theirs, name)).parameters.values()
        given = list(inspect.signature(getattr(ours, name)).parameters.values())
        for place, parameter in enumerate(wanted):
            own = given[place] if parameter.kind != parameter.KEYWORD_ONLY else None
            if parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                (own,) = (p for p in given if p.name == parameter.name and own in (None, p))
            assert own.kind in (parameter.kind, own.POSITIONAL_OR_KEYWORD), (name, own)
            if isinstance(parameter.default, int | float | str):
                assert own.default == parameter.default, (name, own)


def test_the_array_has_the_standards_attributes():
    names = {name for name in vars(type(strict.ones(1))) if name[0] != "_" or name[1] == "_"}
    own = {"__dict__", "__buffer__", "__release_buffer__", "__annotations__", "__setstate__"}
    assert names - own - set(dir(galileo.Array)) == set()
    assert galileo.ones(1).__array_namespace__(api_version="2024.12") is galileo
    with pytest.raises(ValueError, match=r"2019\.1"):
        galileo.ones(1).__array_namespace__(api_version="2019.1")


def test_inspection():
    info = galileo.__array_namespace_info__()
    assert info.capabilities().items() >= {"data-dependent shapes": True, "sorting": True}.items()
    assert info.default_device() == galileo.ones(1).device == galileo.Device() != galileo.Context()
    assert galileo.ones(1).device in info.devices()
    assert list(info.dtypes(kind=("bool", "real floating"))) == ["bool", "float32", "float64"]
    assert info.default_dtypes()["complex floating"] == galileo.complex128


SHAPES = [(), (0,), (5,), (3, 4), (2, 1, 3)]
CALLS = [
    lambda xp, x: xp.expand_dims(x, axis=-1),
    lambda xp, x: xp.squeeze(x[None, ..., None], axis=(0, -1)),
    lambda xp, x: xp.moveaxis(x[None, None], (0, -1), (-1, 0)),
    lambda xp, x: xp.repeat(x, 3),
    lambda xp, x: xp.repeat(x[..., None], 2, axis=0),
    lambda xp, x: xp.tile(x, (2, 3)),
    lambda xp, x: xp.tile(x, (0,)),
    lambda xp, x: xp.stack(xp.broadcast_arrays(x, xp.ones_like(x)[..., None, None][..., 0, 0])),
    lambda xp, x: xp.stack(xp.unstack(xp.stack([x, x * 2], axis=-1), axis=-1)),
    lambda xp, x: xp.tril(x[..., None, None] + xp.zeros((3, 4), dtype=x.dtype), k=1),
    lambda xp, x: xp.triu(x[None, None, ...], k=-1),
    lambda xp, x: xp.full_like(x, 3, dtype=xp.uint8) + xp.zeros_like(x),
    lambda xp, x: xp.diff(x[None], n=2, prepend=x[None], append=x[None] * 2),
    lambda xp, x: xp.diff(x[None] == 3, axis=-1),
    lambda xp, x: xp.stack(xp.meshgrid(*[xp.reshape(x, (-1,))[i:] for i in (0, 1, 2)])),
    lambda xp, x: xp.stack(xp.meshgrid(*[xp.reshape(x, (-1,))[i:] for i in (0, 1)], indexing="ij")),
    lambda xp, x: xp.linalg.diagonal(x[None, None], offset=1),
    lambda xp, x: xp.linalg.diagonal(x[None, None][..., ::-1], offset=-1),
    lambda xp, x: xp.linalg.trace(x[None, None]),
    lambda xp, x: xp.linalg.outer(xp.reshape(x, (-1,)), xp.reshape(x, (-1,))[1:]),
    lambda xp, x: xp.linalg.cross(xp.stack([x, x * 2, x - 1], axis=-1), xp.arange(3)),
]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("dtype", ["i2", "c8"])
def test_functions_agree_with_numpy(rng, call, dtype):
    for shape in SHAPES:
        a = np.asarray(random(rng, shape, dtype).round())
        assert_same(call(galileo, galileo.asarray(a)), np.asarray(call(np, a)))


def test_views_are_views_and_copies_are_copies():
    x = galileo.zeros((2, 2))
    for view in [galileo.expand_dims(x), galileo.moveaxis(x, 0, 1), *galileo.unstack(x)]:
        view += 1
    galileo.linalg.diagonal(x)[...] += 1
    for duplicate in [galileo.tile(x, (1,)), galileo.repeat(x, 1), copy.copy(x), copy.deepcopy(x)]:
        duplicate += 1
    assert_same(x, np.float64([[4, 3], [3, 4]]))


def test_matrix_powers_and_norms(rng):
    a = random(rng, (2, 4, 4), "f8")
    x = galileo.asarray(a)
    for n in (0, 1, 6, 11):
        assert_close(galileo.linalg.matrix_power(x, n), np.linalg.matrix_power(a, n), slack=999)
    for order in ("fro", 1, -1, np.inf, -np.inf):
        assert_close(galileo.linalg.matrix_norm(x, ord=order), np.linalg.matrix_norm(a, ord=order))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("size", [0, 1, 8, 77])
def test_searchsorted(rng, side, size):
    a, keys = rng.choice([*range(9), np.nan], size), np.array([[*range(-1, 10), np.nan]])
    order = np.argsort(a)
    found = galileo.searchsorted(
        *map(galileo.asarray, (a, keys)), side=side, sorter=galileo.asarray(order)
    )
    assert_same(found, np.searchsorted(a, keys, side, order))


def test_type_functions():
    for name in ["float16", "bfloat16", "float32", "float64", "complex64"]:
        ours, theirs = galileo.finfo(getattr(galileo, name)), ml_dtypes.finfo(name)
        for field in ("bits", "eps", "max", "min", "smallest_normal"):
            assert getattr(ours, field) == float(getattr(theirs, field))
    assert galileo.finfo(galileo.complex32).dtype == galileo.float16
    assert galileo.iinfo(galileo.ones(1, dtype=galileo.uint64)).max == 2**64 - 1
    assert galileo.can_cast(galileo.uint8, galileo.int16)
    assert not galileo.can_cast(galileo.int8, galileo.uint64)
    assert galileo.isdtype(galileo.bfloat16, ("bool", "real floating"))
    assert not galileo.isdtype(galileo.bool, "numeric")
    for given in [("f4", 1j), ("i1", 300, 2), ("?", 1), ("u1", 0.5), ("f2", "i2", 1.0)]:
        types = [np.dtype(each) if isinstance(each, str) else each for each in given]
        assert galileo.result_type(*types) == np.result_type(*types)
    assert np.dtype(galileo.int8) == galileo.int8 != galileo.uint8
    assert {np.dtype("f4"): 1}[galileo.float32] == 1
    assert galileo.bfloat16 != np.float32


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: galileo.squeeze(x, 0), ValueError, "size 1"),
        (lambda x: galileo.expand_dims(x, axis=3), IndexError, "out of bounds"),
        (lambda x: galileo.repeat(x, galileo.arange(9), axis=0), ValueError, "counts"),
        (lambda x: galileo.repeat(x, -1), ValueError, "-1 times"),
        (lambda x: galileo.tril(x[0, 0]), ValueError, "2 dimensions"),
        (lambda x: galileo.finfo(galileo.int8), ValueError, "int8"),
        (lambda x: galileo.isdtype(x.dtype, "float"), ValueError, "real floating"),
        (lambda x: galileo.linalg.matrix_norm(x, ord=3), ValueError, "no matrix norm"),
        (lambda x: [1, 2][x[0, 0]], TypeError, "not one integer"),
        (lambda x: galileo.add(x, {1, 2}), TypeError, "not set: galileo.asarray"),
        (lambda x: x + "a", TypeError, "unsupported operand"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call(galileo.ones((2, 2)))


def test_asarray_takes_any_numpy_array(rng):
    a = random(rng, (4, 6), "f4")
    frozen = np.broadcast_to(a[0], (2, 6))
    for given in [a[::-1, ::2], a.T, frozen, a.astype(">f8"), a.astype(">c8"), a.astype(">i2")]:
        assert_same(galileo.asarray(given), given.astype(given.dtype.newbyteorder("=")))
    brain = galileo.asarray(a.T.astype(ml_dtypes.bfloat16))
    assert brain.dtype == galileo.bfloat16
    moved = brain.to_device(other := galileo.Context())
    assert (moved.dtype, moved.device, brain.to_device(brain.device) is brain) == (
        brain.dtype,
        other,
        True,
    )
    assert_same(moved, a.T.astype(ml_dtypes.bfloat16).astype("f4"))


def test_text():
    label, large = galileo.Device().label, np.arange(6000, dtype="i4").reshape(2, 60, 50)
    assert repr(galileo.asarray([[1.5], [2]])) == (
        f"Array([[1.5],\n       [2. ]], dtype=float64, device={label!r})"
    )
    assert str(galileo.asarray(large)) == str(large)
    assert str(galileo.asarray(2.0)) == "2.0"
    assert "shape=(2, 60, 50)" in repr(galileo.asarray(large))
    assert repr(galileo.ones((0, 2))).startswith("Array([], shape=(0, 2), ")
    assert f"{galileo.asarray(0.25):.1e} {galileo.asarray(3)}" == "2.5e-01 3"
    assert "..." in str(galileo.broadcast_to(galileo.ones(()), (10**6, 10**6)))


@pytest.mark.parametrize("protocol", [2, 5])
@pytest.mark.parametrize("name", ["bool", "int64", "bfloat16", "complex32", "complex128"])
def test_pickles(rng, protocol, name):
    x = galileo.astype(galileo.asarray(random(rng, (3, 4), "i1")), getattr(galileo, name)).T[::-1]
    for given in (x, x[0, 0], x[:0]):
        with galileo.Context() as context:
            back, dtype = pickle.loads(pickle.dumps((given, x.dtype), protocol))
        assert back.dtype is dtype is x.dtype
        assert back.device is context
        assert_same(back, np.asarray(given))


def test_a_pickle_that_the_first_release_wrote():
    """This file is never written again: every later release must open it as it is."""
    stored = (ROOT / "test/stored/format-1.pickle").read_bytes()
    x, y, dtype = pickle.loads(stored)
    assert_same(x, np.arange(6, dtype="i2").reshape(2, 3).T)
    assert (y.dtype, dtype, y.tolist()) == (galileo.bfloat16, galileo.complex32, [1.5, -2])
    function, (_, *rest) = x.__reduce_ex__(2)
    with pytest.raises(pickle.UnpicklingError, match="format 2"):
        function(2, *rest)


@pytest.mark.parametrize("k", [2**63, -(2**70), np.uint8(1)])
def test_eye_takes_any_diagonal(k):
    assert galileo.eye(np.uint8(2), k=k).tolist() == [[0, k == 1], [0, 0]]
