"""Mirrors of the structs and callbacks of galileo.h."""

import ctypes
from ctypes import c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p

RELEASE_CALLBACK = ctypes.CFUNCTYPE(None, c_void_p)
PROGRESS_CALLBACK = ctypes.CFUNCTYPE(c_int32, c_void_p, c_size_t, c_size_t, c_char_p)


class ScalarValue(ctypes.Union):
    _fields_ = (("i64", c_int64), ("u64", c_uint64), ("f64", c_double), ("parts", c_double * 2))


class Scalar(ctypes.Structure):
    _fields_ = (("kind", c_int32), ("reserved", c_int32), ("value", ScalarValue))


class DeviceInfo(ctypes.Structure):
    _fields_ = (
        ("label", c_char_p),
        ("name", c_char_p),
        ("platform", c_char_p),
        ("driver_version", c_char_p),
        ("kind", c_int32),
        ("has_fp64", c_int32),
        ("compute_units", c_uint64),
        ("memory_bytes", c_uint64),
        ("programs", c_uint64),
        ("native_programs", c_uint64),
        ("on_chip_bytes", c_uint64),
        ("unusable_reason", c_char_p),
    )


class ContextOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("jit", c_int32),
        ("disk_cache", c_int32),
        ("embedded", c_int32),
        ("style", c_int32),
        ("cache_dir", c_char_p),
        ("memory_limit", c_int64),
        ("pool_limit", c_int64),
    )


class QueueOptions(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("timing", c_int32), ("reserved", c_int32))


class TensorInfo(ctypes.Structure):
    _fields_ = (
        ("dtype", c_int32),
        ("is_contiguous", c_int32),
        ("ndim", c_size_t),
        ("shape", ctypes.POINTER(c_int64)),
        ("strides", ctypes.POINTER(c_int64)),
        ("offset", c_int64),
        ("count", c_int64),
        ("location", c_int32),
        ("is_read_only", c_int32),
    )


class FftOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("norm", c_int32),
        ("axis_count", c_uint32),
        ("axes", ctypes.POINTER(c_int64)),
        ("lengths", ctypes.POINTER(c_int64)),
    )


class FftPlanInfo(ctypes.Structure):
    _fields_ = (
        ("scratch_bytes", c_uint64),
        ("in_place_scratch_bytes", c_uint64),
        ("result_ndim", c_size_t),
        ("result_shape", ctypes.POINTER(c_int64)),
        ("result_dtype", c_int32),
        ("reserved", c_int32),
    )


class ConvolveOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("mode", c_int32),
        ("axis_count", c_uint32),
        ("axes", ctypes.POINTER(c_int64)),
    )


class MatmulOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("alpha", Scalar),
        ("beta", Scalar),
        ("precision", c_int32),
        ("dtype", c_int32),
        ("conjugate_a", c_int32),
        ("conjugate_b", c_int32),
    )


class ReduceOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("axes", ctypes.POINTER(c_int64)),
        ("axis_count", c_size_t),
        ("keep_dims", c_int32),
        ("dtype", c_int32),
        ("correction", c_double),
        ("order", c_double),
    )


class CumulativeOptions(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("dtype", c_int32), ("include_initial", c_int32))


class TensorOptions(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("on_chip", c_int32), ("eager", c_int32))


class HostOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("strides", ctypes.POINTER(c_int64)),
        ("release", RELEASE_CALLBACK),
        ("user_data", c_void_p),
        ("read_only", c_int32),
        ("reserved", c_int32),
    )


class WaitOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("timeout", c_double),
        ("sleep", c_int32),
        ("reserved", c_int32),
    )


class KernelInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("parameter_count", c_size_t),
        ("required_group", c_int64 * 3),
        ("dtype", c_int32),
        ("reserved", c_int32),
    )


class ParameterInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type_name", c_char_p),
        ("kind", c_int32),
        ("is_const", c_int32),
        ("dtype", c_int32),
        ("lanes", c_int32),
        ("size", c_size_t),
        ("alignment", c_size_t),
    )


class Argument(ctypes.Structure):
    _fields_ = (
        ("kind", c_int32),
        ("reserved", c_int32),
        ("pointer", c_void_p),
        ("size", c_size_t),
        ("scalar", Scalar),
    )


class LaunchOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("group", ctypes.POINTER(c_int64)),
        ("offset", ctypes.POINTER(c_int64)),
    )


class DlpackOptions(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("copy", c_int32), ("to_host", c_int32))


class FusedOutputInfo(ctypes.Structure):
    _fields_ = (
        ("dtype", c_int32),
        ("reserved", c_int32),
        ("ndim", c_size_t),
        ("shape", c_int64 * 16),
    )
