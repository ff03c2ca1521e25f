"""`galileo check` and `galileo tune`, and the kinds of GPU that layers/device.c imitates."""

import re

import pytest

from support import COMMAND, PRECOMPILED, ROOT, THROUGH_DRIVER, run


@pytest.fixture
def layer(layer_library):
    return {"OPENCL_LAYERS": layer_library("device.c"), **THROUGH_DRIVER}


@pytest.fixture
def gpu(layer):
    return {**layer, "LAYER_GPU": "Some GPU", "GALILEO_DEVICE": "gpu"}


def check(kernels, **options):
    return run(COMMAND, "check", "--kernels", kernels, **options)


def test_every_family_and_type_is_right():
    report = run(COMMAND, "check", **PRECOMPILED).stdout
    types = dict(re.findall(r"^(\w+) +(\d+) +\d+ +[\d.]+ eps  right$", report, re.M))
    folders = (ROOT / "galileo/kernels/src/families").iterdir()
    # The probe serves no op, and few devices use the residues.
    families = {path.name for path in folders if path.is_dir()} - {"probe", "residues"}
    assert set(types) - {"residues"} == families
    assert (types["elementwise"], types["matmul"]) == ("16", "15")
    for words in [
        "driver",
        r"matmul +[\d.]+ GFLOP/s",
        r"programs: \d+ embedded",
        "cases are right",
    ]:
        assert re.search(words, report)


@pytest.mark.parametrize("family", ["reduce", "matmul", "sort"])
def test_a_corrupted_result_fails_the_check(layer, family):
    result = check("reduce,matmul,sort,f32", **layer, LAYER_CORRUPT=family, check=False)
    assert result.returncode == 1
    assert re.findall(r"^(\w+) .* FAILED$", result.stdout, re.M) == [family]
    assert re.search(rf"  {family} f32, .*: element 0 is 77, not ", result.stdout)


@pytest.mark.parametrize(
    ("kernels", "words"), [("fourier", '"fourier" is neither a type'), ("fft,i8", "none of those")]
)
def test_a_selection_must_leave_something_to_check(kernels, words):
    result = check(kernels, check=False)
    assert result.returncode == 1
    assert words in result.stderr


def test_the_report_tells_of_flushing_and_leaves_out_fp64(layer):
    report = check("compact", **layer, LAYER_FLUSHES=1, LAYER_NO_FP64=1).stdout
    assert re.search(r"no fp64, flushes f32 subnormals.*compact +14 ", report, re.S)


SMALL_GPUS = [
    {"LAYER_KERNEL": 128},
    {"LAYER_GROUP": 64},
    {"LAYER_LOCAL": 16 << 10},
    {"LAYER_GPU": "Mali-G52", "LAYER_KERNEL": 64},
]


@pytest.mark.parametrize("limits", SMALL_GPUS, ids=str)
def test_a_small_gpu_gets_gpu_kernels_with_small_groups(gpu, limits):
    report = check("compact,f32", **{**gpu, **limits}).stdout
    assert "in use    gpu, portable, small groups kernels" in report


@pytest.mark.parametrize(
    "kernels",
    [
        pytest.param("matmul,sort,f32", marks=pytest.mark.slow),
        pytest.param("f32,i8,complex128", marks=pytest.mark.whole),
    ],
)
def test_every_family_on_the_smallest_gpu(gpu, kernels):
    report = check(kernels, **gpu, LAYER_KERNEL=64, LAYER_LOCAL=16 << 10, timeout=7200).stdout
    assert "small groups" in report


def test_a_launch_can_go_in_parts(gpu):
    """That is how one of 2^32 work-items goes, which needs too much memory for a test."""
    assert "cases are right" in check("compact,random,u32", **gpu, LAYER_PARTS=1).stdout


def test_only_a_gpu_with_a_cache_is_tuned(gpu):
    assert "nothing to tune" in run(COMMAND, "tune", "--device=cpu", check=False).stderr
    assert "no disk cache" in run(COMMAND, "tune", **gpu, GALILEO_NO_CACHE=1, check=False).stderr


@pytest.mark.whole
def test_measured_costs_serve_one_device_while_their_file_is_whole(gpu, tmp_path):
    def costs(**changes):
        return re.search(r"(\S+) costs", check("compact,f32", **{**gpu, **changes}).stdout)[1]

    gpu.update(GALILEO_CACHE_DIR=tmp_path, GALILEO_NO_CACHE=None)
    assert costs() == "built-in"
    assert "are stored" in run(COMMAND, "tune", **gpu, timeout=3600).stdout
    tuning = max(tmp_path.iterdir(), key=lambda path: path.stat().st_mtime)
    assert (costs(), costs(LAYER_GPU="Another GPU")) == ("measured", "built-in")
    tuning.write_bytes(tuning.read_bytes()[:-1])
    assert costs() == "built-in"
