"""NumPy's and CuPy's names beside the standard's: what the differential test cannot call."""

import copy
import inspect
import pickle
import re

import ml_dtypes
import numpy as np
import pytest
import scipy.special

import galileo
from galileo._numpy.registry import CREATORS, FUNCTIONS
from support import ROOT, assert_close, assert_same, random


def each(text):
    calls = [call.strip() for call in text.strip().replace("\n", ";").split(";")]
    return pytest.mark.parametrize("call", calls)


def assert_all_same(got, expected):
    if isinstance(expected, tuple | list):
        for pair in zip(got, expected, strict=True):
            assert_all_same(*pair)
    else:
        assert isinstance(got, galileo.Array)
        assert_close(got, np.asarray(expected))


@each("""
    xp.array([[1, 2], [3, 4]], float); xp.zeros(3, float)
    xp.ones((2, 3), 'i2', 'F'); xp.eye(3, 4, 1)
    xp.full(2, 7, xp.uint8); xp.arange(1, 9, 2, 'f4'); xp.linspace(0, 1); xp.zeros_like(x, int)
    xp.linspace(0, 10, 11, dtype=int); xp.linspace(-7, 49, 50, True, False, 'i2')
    xp.array([x[0, 0], x.sum(), 2]); xp.asarray([[x[0], x[1]], [x[2], x[0]]], 'f4')
    xp.fft.fftfreq(8, 0.5); xp.fft.rfft(x, 8, 0, 'ortho'); xp.fft.fftn(x, (2, 2), (0, 1))
    xp.fft.fftshift(x, 1); xp.linalg.norm(x, 1, 0); xp.tensordot(x, x, 2); xp.diff(x, 2, 0)
    xp.clip(x, a_min=0, a_max=1); xp.squeeze(x[None]); xp.take(x, [5, 1]); xp.roll(x, 1, 0)
    xp.arctan2(x, 2); xp.power(x, 2); xp.mod(x, 2); xp.absolute(x); xp.invert(x > 0)
    xp.add(x, 1, xp.empty_like(x)); xp.add(x, 1, out=(x.copy(),)); xp.sqrt(abs(x), dtype='f8')
    xp.divide(1, x, out=xp.zeros_like(x), where=x > 0); xp.matmul(x, x.T, xp.empty((3, 3)))
    xp.add.reduce(x, 1, None, None, True); xp.multiply.accumulate(x, 1); xp.divmod(x, 2)
    xp.subtract.outer(x[0], x[1]); xp.hstack((x[0], 1, [2, 3]))
    getattr(xp, "row_stack", xp.vstack)([x, x])
    xp.mgrid[1:4]; xp.mgrid[0:2, 1:7:2]; xp.mgrid[-1:1:5j, :2]; xp.mgrid[0:1:0.25, 3:0:-1]
    xp.ogrid[0:2, 0:1:3j]; xp.ogrid[:3]; xp.ogrid[:2, :3, :4]; x[xp.s_[1:, ::2]]
    xp.r_[0, x[0], 1:4]; xp.r_[0:1:3j, 7]; xp.r_[1, 2]; xp.r_[x, x]; xp.r_['1', x, x]
    xp.r_[1.5, x[0].astype('f4')]; xp.r_['0,2', x[0], x[1]]; xp.r_['1,2,0', x[0], x[1]]
    xp.r_['0,3,1', x[0], x[1]]; xp.c_[x[0], x[1]]; xp.c_[x, x[:, 0]]; xp.c_[0:3, 3:6]; xp.c_[1, 2]
    xp.float32(x); xp.int16([[1, 2]]); xp.float32(1.5) * x.astype('f2')
    xp.ndarray((2, 3), 'i1') * 0
    x[None].T; x[0].T; x[0, 0].T; x.flatten(); x.T.flatten('F'); x.take([1], 1); x.repeat(2, 0)
    x.diagonal(1); x.trace(); x.cumprod(0); x.conjugate(); x.round(); x.view(); x.astype('f4', 'F')
    (x > 0).choose([x, -x]); divmod(x, 2); divmod(2, x); x.flat[5]; x.T.flat[-2]; x.T.flat[1::3]
    x.T.flat[[[0, 7]]]; x.flat.copy(); list(x.T.flat)
""")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_call_as_numpy_has_it(rng, call):
    a = random(rng, (3, 4), "f8")
    got, expected = (eval(call, {"xp": xp, "x": xp.asarray(a)}) for xp in (galileo, np))
    assert_all_same(got, expected)


@each("""
    x.fill(2); x.T.fill(x[0, 0] * 1); x.flat = 1; x.flat = [1, 2, 3, 4, 5]; x.T.flat[7] = 9
    x.flat[::5] += 1; x.T.flat[::5] = [1, 2]; x[:, ::2].flat[[4, 0]] = 7; x.flat[1:] = []
    x.put([1, -1], [7, 8]); x.shape = -1; x.shape = 2, 3, 2; xp.fill_diagonal(x[:, 1:], [1, 2])
    xp.negative(x, x, where=x > 0); xp.nan_to_num(x, copy=False)
""")
def test_an_update_as_numpy_has_it(rng, call):
    a = random(rng, (3, 4), "f8")
    x = galileo.asarray(a)
    exec(call, {"xp": galileo, "x": x})
    exec(call, {"xp": np, "x": a})
    assert_same(x, a)


@each("""
    x.strides; x.T[::-2].strides; x.itemsize; x.nbytes; x.flags.c_contiguous; x.T.flags['F']
    x[:, ::2].flags.contiguous; xp.broadcast_to(x, (2, 3, 4)).flags.writeable; x.flags['WRITEABLE']
    xp.zeros((2, 3), order='F').strides; x.copy('F').strides; xp.asfortranarray(x).strides
    xp.ones_like(x, order='F').strides; xp.eye(2, 3, order='F').strides; len(x.flat)
    x.item(5); x.item(1, 2); x.item((-1, 0)); x.tobytes(); x.T.tobytes(); x.tobytes('F')
    x[0, 0].tobytes(); round(x[0, 0]); round(x[0, 0], 2); x.item(3) in x; 99 in x
    xp.shape([[1, 2]]); xp.ndim(1); xp.size(x, 0); xp.iscomplexobj(1j); xp.isscalar(1.5)
    isinstance(x, xp.ndarray); isinstance(x.dtype, xp.dtype); isinstance(x.dtype, np.dtype)
    xp.dtype('f4'); xp.dtype(int).itemsize; type(xp.float32(1.5)); xp.int8('7'); xp.float64()
    isinstance(xp.float32(1), xp.float32); isinstance(np.int8(1), xp.uint8); xp.result_type(1, 2.0)
    xp.issubdtype(x.dtype, xp.floating); xp.issubdtype(xp.uint8, xp.signedinteger)
    [xp.intp, xp.int_, xp.uint, xp.intc, xp.short, xp.ubyte, xp.long, xp.longlong, xp.bool_]
    [xp.half, xp.single, xp.double, xp.csingle, xp.cdouble]; xp.may_share_memory(x, x[1:])
    [(f.nin, f.nout, f.nargs, f.identity) for f in (xp.add, xp.exp, xp.divmod, xp.maximum)]
""")
def test_an_answer_as_numpy_has_it(rng, call):
    a = random(rng, (3, 4), "f8")
    got, expected = (eval(call, {"xp": xp, "np": np, "x": xp.asarray(a)}) for xp in (galileo, np))
    assert got == expected


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64"])
def test_numpys_limits_of_floats(name):
    ours, theirs = galileo.finfo(getattr(galileo, name)), ml_dtypes.finfo(name)
    for field in ("tiny", "smallest_subnormal", "epsneg", "precision", "nmant", "nexp", "maxexp"):
        assert getattr(ours, field) == float(getattr(theirs, field)), field
    assert ours.resolution == pytest.approx(float(theirs.resolution), rel=0.01)


def test_the_types_that_numpy_lacks():
    assert_same(galileo.bfloat16(1.5), np.array(1.5, "f4"))
    assert galileo.bfloat16(1.5).dtype is galileo.dtype("bfloat16")
    assert galileo.issubdtype(galileo.bfloat16, galileo.floating)
    assert not galileo.issubdtype(galileo.bfloat16, galileo.float32)
    assert not isinstance(galileo.bfloat16, np.dtype)
    assert galileo.asarray([1], galileo.bfloat16).tobytes() == b"\x80\x3f"


# The standard's result differs from NumPy's, so `numpy.f` adapts it: see docs/python.md.
ADAPTED = {"broadcast_arrays", "clip", "diff", "meshgrid", "linalg.matrix_power"}
ADAPTED |= {"repeat", "round", "sinc"}
ADAPTED |= {f"fft.{name}" for name in np.fft.__all__ if not name.endswith(("shift", "freq"))}


@pytest.mark.parametrize("part", ["", "fft.", "linalg."])
def test_one_definition_serves_both_and_is_in_the_differential_test(part):
    theirs, ours = (getattr(xp, part[:-1]) if part else xp for xp in (np, galileo))
    shared = {name for name in ours.__all__ if name in theirs.__all__ and name[0] != "_"}
    pairs = {part + name: (getattr(theirs, name), getattr(ours, name)) for name in shared}
    apart = {
        name
        for name, (function, own) in pairs.items()
        if inspect.isfunction(own) and own is not function and not isinstance(function, np.ufunc)
        if (FUNCTIONS | CREATORS).get(function) is not own
    }
    # Other tests have the first three, and the last is NumPy's old name for vstack.
    assert apart - {"finfo", "iinfo", "from_dlpack", "row_stack"} == ADAPTED & set(pairs)


def test_open_meshes_index_all_combinations(rng):
    a, lines = random(rng, (4, 3, 5), "f4"), ([3, 0], [True, False, True], [1, 1, -1])
    assert_same(galileo.asarray(a)[galileo.ix_(*lines)], a[np.ix_(*lines)])


def test_the_table_of_names_is_current():
    """tools/numpy_names.py writes it. Another release of NumPy may have other names."""
    offered, lacking = (ROOT / "docs/names.md").read_text().split("## Not offered")
    rows = re.findall(r"^\| `(\S+)` \| \d+ \| (.*) \|$", offered, re.MULTILINE)
    paths = {f"{part}.{name}" for part, names in rows for name in re.findall(r"\w+", names)}
    assert {f"galileo.{n}" for n in {*galileo.__all__} & {*np.__all__} if n[0] != "_"} <= paths
    assert all(eval(path) is not NotImplemented for path in paths)
    for names in re.findall(r"^\| (`.*?) \|", lacking, re.MULTILINE):
        for name in re.findall(r"[\w.]+", names):
            with pytest.raises(AttributeError):
                eval(f"galileo.{name}")


def test_functions_and_types_can_be_sent_to_other_processes():
    for function in (galileo.add, galileo.arctan2, galileo.add.reduce, galileo.rint, galileo.save):
        assert pickle.loads(pickle.dumps(function)) is function
    assert copy.deepcopy(galileo.float32) is galileo.float32


def test_a_new_shape_leaves_views_and_memory_alone():
    with galileo.Context() as context:
        x = galileo.arange(6)
        view = x[:]
        x.shape = 2, 3
        x[1] = 0
        assert (x.shape, view.tolist()) == ((2, 3), [0, 1, 2, 0, 0, 0])
        del x, view
        galileo.synchronize()
        assert context.memory_stats().used_bytes == 0


def test_new_arrays_lie_beside_their_operands():
    x = galileo.ones((2, 2), device=galileo.Context())
    made = [
        galileo.diagflat(x),
        galileo.resize(x[:0], 2),
        galileo.linspace(x, 2, 3),
        galileo.r_[0, x[0]],
    ]
    made += [galileo.linspace(0, x[0, 0], 3), galileo.geomspace(1, x, 2), np.tri(2, like=x)]
    made += [galileo.select([x > 0], [1]), galileo.vander(x[0]), galileo.diag_indices_from(x)[0]]
    assert all(each.device is x.device for each in made)


def test_files(tmp_path, rng):
    a = random(rng, (3, 4), "c8")
    galileo.save(tmp_path / "one", x := galileo.asarray(a).T)
    galileo.savez(tmp_path / "two", x[0], named=x)
    x.tofile(tmp_path / "raw")
    x.dump(tmp_path / "pickle")
    assert_all_same(galileo.load(tmp_path / "one.npy"), a.T)
    with galileo.load(tmp_path / "two.npz") as archive:
        assert (sorted(archive), "other" in archive) == (["arr_0", "named"], False)
        assert_all_same(archive["named"], a.T)
    assert_all_same(galileo.fromfile(tmp_path / "raw", galileo.complex64), a.T.ravel())
    assert (tmp_path / "pickle").read_bytes() == x.dumps()
    assert_all_same(pickle.loads(x.dumps()), a.T)


def test_cupys_transfers(rng):
    a, x = random(rng, (3, 4), "f4"), galileo.empty((4, 3), "f4").T
    x.set(a)
    for host in (x.get(), galileo.asnumpy(x), x.get(out=np.empty_like(a)), galileo.asnumpy(a)):
        assert type(host) is np.ndarray
        assert_same(host, a)
    assert x.get(order="F").flags.f_contiguous
    assert (galileo.get_array_module(1, x), galileo.get_array_module(a)) == (galileo, np)
    galileo.testing.assert_allclose(x, a)
    with pytest.raises(AssertionError, match="Mismatched elements: 12"):
        galileo.testing.assert_array_equal(x + 1, a)


def test_cupys_streams_events_and_pool():
    cuda, pool = galileo.cuda, galileo.get_default_memory_pool()
    assert (cuda.is_available(), cuda.Device().id) == (True, 0)
    with cuda.Device(0), cuda.Stream() as stream:
        start, x = stream.record(), galileo.exp(galileo.zeros(10**6))
        (end := cuda.Event()).record()
        assert_same(x[:2].get(cuda.get_current_stream()), np.ones(2))
    cuda.Stream.null.wait_event(end)
    cuda.Stream.null.synchronize()
    assert end.done
    assert 0 < cuda.get_elapsed_time(start, end) < 60_000
    with galileo.Context():
        x = galileo.empty(1 << 20, "u1")
        assert pool.used_bytes() == 1 << 20
        del x
        assert (pool.used_bytes(), pool.total_bytes()) == (0, 1 << 20)
        pool.free_all_blocks()
        assert pool.total_bytes() == 0


@pytest.mark.parametrize("name", galileo.special.__all__)
@pytest.mark.parametrize("dtype", ["i2", "f4", "f8"])
def test_scipys_special_functions(name, dtype):
    a = np.array([-3, -1, -0.5, 0, 0.25, 1, 7, *[np.inf, np.nan] * (dtype != "i2")]).astype(dtype)
    expected = getattr(scipy.special, name)(a.astype("f8")).astype("f4" if dtype == "f4" else "f8")
    assert_close(getattr(galileo.special, name)(galileo.asarray(a)), expected, slack=32)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("xp.linalg.eig", AttributeError, "linalg.eig is not offered.*Hermitian.*asnumpy"),
        ("xp.vectorize", AttributeError, "galileo.vectorize is not offered.*galileo.fuse"),
        ("xp.RawKernel", AttributeError, "not offered.*galileo.Module"),
        ("xp.datetime64", AttributeError, "only numbers"),
        ("xp.zerros", AttributeError, "'galileo' has no attribute 'zerros'"),
        ("xp.subtract.reduce(x)", TypeError, "no numpy.subtract.reduce"),
        ("xp.exp.outer(x, x)", ValueError, "two inputs"),
        ("xp.add.reduce()", TypeError, "add.reduce takes 1 inputs"),
        ("xp.rint(x, x, out=x)", TypeError, "1 inputs and 1 outputs"),
        ("xp.add(x, x, axis=0, colour=1)", TypeError, "colour"),
        ("xp.split(x, 4)", ValueError, "size of 2 cannot be split into 4"),
        ("xp.block([[x], x])", ValueError, "different depths"),
        ("xp.mgrid[0:, :2]", TypeError, "slices that have an end"),
        ("xp.r_['r', 1]", ValueError, "'r' is not of the form"),
        ("xp.array([x[0], x])", ValueError, "shape"),
        ("xp.dtype('U3')", TypeError, "no type for str"),
        ("x.flat[6]", IndexError, "6 is out of range for 6"),
        ("x.flags['X']", KeyError, "no flag 'X'"),
        ("x.fill([1, 2, 3])", ValueError, "one number"),
        ("x.set(np.ones((2, 3), 'f4'))", TypeError, "arr is float32, and the array is float64"),
        ("x.get(out=np.ones(3))", ValueError, r"out has shape \(3,\)"),
        ("setattr(x.T, 'shape', 6)", AttributeError, "use reshape"),
        ("setattr(x, 'shape', 5)", ValueError, "5"),
        ("xp.cuda.Device(99)", ValueError, "no device 99"),
        ("xp.cuda.get_elapsed_time(*[xp.cuda.Event()] * 2)", ValueError, "not been recorded"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        eval(call, {"xp": galileo, "np": np, "x": galileo.ones((2, 3))})
