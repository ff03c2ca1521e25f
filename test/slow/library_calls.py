"""Calls of xarray, Dask, SciPy and scikit-learn on Galileo's arrays and on NumPy's.

SciPy reads SCIPY_ARRAY_API when it is imported, so test_libraries.py runs this in a new process.
Each result must be NumPy's, and lie on the device. No call may copy more than a few numbers back.
"""

import contextlib
import importlib
import warnings

import dask.array as da
import numpy as np
import pytest
import sklearn
import xarray as xr

import galileo

# A library may read a few numbers to branch on, such as the labels of some classes.
MOST_READ = 8


def calls(text):
    return pytest.mark.parametrize("call", [line.strip() for line in text.strip().splitlines()])


@contextlib.contextmanager
def on_the_device(monkeypatch):
    read = galileo.Array._read

    def read_little(array, into):
        assert array.size <= MOST_READ, f"an array of shape {array.shape} was copied to the host"
        read(array, into)

    with monkeypatch.context() as patch:
        patch.setattr(galileo.Array, "_read", read_little)
        yield


def leaves(result):
    if isinstance(result, tuple | list):
        return [leaf for each in result for leaf in leaves(each)]
    return [result.data if isinstance(result, xr.DataArray) else result]


def check(monkeypatch, call, names_for, is_array=True):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = eval(call, names_for(np))
        names = names_for(galileo)
        with on_the_device(monkeypatch):
            got = eval(call, names)
    for ours, theirs in zip(leaves(got), leaves(expected), strict=True):
        assert isinstance(ours, galileo.Array if is_array else float)
        np.testing.assert_allclose(np.asarray(ours), np.asarray(theirs), 1e-8, 1e-10, strict=True)


def data(xp):
    rng = np.random.default_rng(7)
    x, y, v, w = (rng.standard_normal(shape) for shape in [(24, 6), (24, 6), 40, 40])
    gaps = np.where(rng.random(x.shape) < 0.2, np.nan, x)
    labels, guesses = rng.integers(0, 3, (2, 24))
    given = {"x": x, "y": y, "v": v, "w": w, "gaps": gaps, "labels": labels, "guesses": guesses}
    return {name: xp.asarray(each) for name, each in given.items()} | {"np": np, "xp": xp}


def labelled(xp):
    names = data(xp)
    coords = {"t": np.arange(24.0), "month": ("t", np.arange(24) % 4), "k": np.arange(6)}
    arrays = {n: xr.DataArray(names[n], coords, ("t", "k")) for n in ("x", "y", "gaps")}
    return names | arrays | {"xr": xr}


@calls("""
    gaps.mean("t")
    gaps.sum()
    gaps.std("k", ddof=1)
    gaps.max("t")
    gaps.median("t")
    gaps.count("t")
    gaps.cumsum("t")
    gaps.fillna(0)
    gaps.isnull()
    x.argmax("t")
    x.quantile([0.25, 0.5], "t")
    x.where(x > 0)
    x.where(x > 0, y)
    xr.where(x > y, x, 0)
    x.shift(t=2)
    x.roll(k=1)
    x.diff("t")
    x.pad(t=(1, 2))
    x.pad(k=2, mode="edge")
    x.pad(k=2, mode="reflect")
    x.groupby("month").mean()
    x.groupby("month") - x.groupby("month").mean()
    gaps.groupby("month").max()
    x.rolling(t=3).mean()
    gaps.rolling(t=5, center=True, min_periods=1).sum()
    x.rolling(t=4).std()
    x.coarsen(t=4).mean()
    x.weighted(abs(y)).mean("t")
    x.isel(t=[3, 1], k=slice(1, None))
    x.sel(t=slice(2, 9))
    x.reindex(t=[1.0, 2.5, 3.0])
    x.sortby("month")
    x.stack(z=("t", "k"))
    x.transpose().clip(0, 1).round(1)
    np.sqrt(abs(x)) * y.isel(k=0)
    x.dot(y)
    x.integrate("t")
    x.differentiate("t")
    xr.corr(x, y, "t")
    xr.concat([x, y], "run")
    xr.full_like(x, 2)
""")
def test_xarray(monkeypatch, call):
    check(monkeypatch, call, labelled)


def chunked(xp):
    names = data(xp)
    arrays = {
        n: da.from_array(each, 5, name=False, asarray=False)
        for n, each in names.items()
        if n not in ("np", "xp")
    }
    return names | arrays | {"da": da}


@calls("""
    x.sum(0)
    x.mean()
    x.std(1, ddof=1)
    x.var()
    x.prod(1)
    x.max(0)
    x.argmin(0)
    (x > 0).any(1)
    x.cumsum(0)
    da.nansum(gaps, 0)
    da.nanmean(gaps, 1)
    da.nanstd(gaps)
    da.nanmax(gaps, 0)
    da.average(x, 0, abs(y))
    da.median(x, 0)
    da.topk(v, 3)
    da.linalg.norm(x, axis=0)
    x.T @ y
    x.dot(y.T)
    v.dot(w)
    da.tensordot(x, y, (0, 0))
    da.einsum("ij,ik->jk", x, y)
    da.outer(v, w)
    da.cov(x.T)
    da.where(x > 0, x, y)
    da.concatenate([x, y]).rechunk(7)
    x[::-2, [0, 3]]
    v[v > 0]
    da.bincount(labels, minlength=3)
    da.fft.rfft(x.rechunk((5, 6)))
    x.map_overlap(lambda part: part * 2, 1, boundary="reflect")
""")
def test_dask(monkeypatch, call):
    check(monkeypatch, f"({call}).compute(scheduler='sync')", chunked)


def with_modules(package, parts):
    modules = {part.split(".")[-1]: importlib.import_module(f"{package}.{part}") for part in parts}
    return lambda xp: data(xp) | modules


@calls("""
    special.logsumexp(x, axis=0)
    special.softmax(x, axis=1)
    special.log_softmax(v)
    special.erf(v)
    special.expit(v)
    special.xlogy(abs(v), abs(w))
    special.rel_entr(abs(v), abs(w))
    fft.rfft(x)
    fft.ifft2(x + 1j * y)
    fft.fftshift(v)
    stats.zscore(x)
    stats.skew(x)
    stats.kurtosis(x)
    stats.moment(x, 3)
    stats.sem(x)
    stats.variation(abs(x))
    stats.gmean(abs(x))
    stats.hmean(abs(x))
    stats.entropy(abs(x))
    stats.tmean(v, (-1, 1))
    stats.trim_mean(x, 0.2)
    stats.circmean(v)
    stats.describe(x)[1:]
    stats.rankdata(x, axis=0)
    stats.quantile(v, 0.3)
    stats.iqr(v)
    stats.median_abs_deviation(x)
    stats.mode(labels)
    stats.ttest_ind(x, y).statistic
    stats.pearsonr(v, w).statistic
    integrate.trapezoid(x, axis=0)
    integrate.cumulative_trapezoid(v)
    integrate.cumulative_simpson(v)
    signal.fftconvolve(v, w)
    signal.oaconvolve(v, w[:9])
    signal.hilbert(v)
    signal.resample(v, 25)
    windows.hann(16, xp=xp)
    vq.whiten(x)
    differentiate.derivative(xp.sin, v).df
""")
def test_scipy(monkeypatch, call):
    parts = ["special", "fft", "stats", "integrate", "signal", "signal.windows", "cluster.vq"]
    check(monkeypatch, call, with_modules("scipy", [*parts, "differentiate"]))


PARTS = ["preprocessing", "metrics", "metrics.pairwise", "model_selection", "naive_bayes"]
PARTS += ["decomposition", "discriminant_analysis", "linear_model", "mixture"]
SKLEARN = with_modules("sklearn", PARTS)


@calls("""
    preprocessing.StandardScaler().fit_transform(gaps)
    preprocessing.MinMaxScaler().fit_transform(x)
    preprocessing.MaxAbsScaler().fit_transform(x)
    preprocessing.Normalizer().fit_transform(x)
    preprocessing.Binarizer().fit_transform(x)
    preprocessing.KernelCenterer().fit_transform(x @ x.T)
    preprocessing.PolynomialFeatures(2).fit_transform(x)
    preprocessing.LabelEncoder().fit_transform(labels)
    pairwise.euclidean_distances(x, y)
    pairwise.cosine_similarity(x, y)
    pairwise.rbf_kernel(x, y)
    pairwise.polynomial_kernel(x, y)
    pairwise.paired_euclidean_distances(x, y)
    metrics.r2_score(x, y, multioutput="raw_values")
    model_selection.train_test_split(x, labels, random_state=0)
    naive_bayes.GaussianNB().fit(x, labels).predict_proba(y)
    decomposition.PCA(2, svd_solver="full").fit(x).transform(y)
    decomposition.PCA(2, svd_solver="covariance_eigh").fit(x).transform(y)
    linear_model.Ridge(solver="svd").fit(x, y).predict(y)
    discriminant_analysis.LinearDiscriminantAnalysis().fit(x, labels).predict_proba(y)
    mixture.GaussianMixture(2, init_params="random", random_state=0).fit(x).predict_proba(y)
""")
def test_sklearn_transforms(monkeypatch, call):
    with sklearn.config_context(array_api_dispatch=True):
        check(monkeypatch, call, SKLEARN)


@calls("""
    metrics.accuracy_score(labels, guesses)
    metrics.f1_score(labels, guesses, average="macro")
    metrics.mean_squared_error(v, w)
    metrics.mean_absolute_error(v, w)
    metrics.median_absolute_error(v, w)
    metrics.explained_variance_score(v, w)
    metrics.max_error(v, w)
""")
def test_sklearn_scores(monkeypatch, call):
    with sklearn.config_context(array_api_dispatch=True):
        check(monkeypatch, call, SKLEARN, is_array=False)
