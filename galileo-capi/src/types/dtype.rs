//! Element types.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use galileo::DType;

use crate::boundary::arguments::{known, store};
use crate::boundary::status::{Result, galileo_status};
use crate::types::scalar::galileo_scalar;

/// One of the GALILEO_DTYPE constants.
pub type galileo_dtype = i32;

/// Its name, such as "f32", or "unknown". The string is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_dtype_name(dtype: galileo_dtype) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        let all = (1..).map_while(DType::from_repr);
        all.map(|dtype| CString::new(dtype.to_string()).unwrap_or_default()).collect()
    });
    let name = DType::from_repr(dtype).map(|dtype| NAMES[dtype as usize - 1].as_c_str());
    name.unwrap_or(c"unknown").as_ptr()
}

/// The bytes in one element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_dtype_size(
    dtype: galileo_dtype,
    out: *mut usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(known("dtype", dtype, DType::from_repr)?.size())) }
}

/// The type in which tensors of `a` and `b` meet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_dtype_promote(
    a: galileo_dtype,
    b: galileo_dtype,
    out: *mut galileo_dtype,
) -> galileo_status {
    let promoted = || {
        Ok(known("a", a, DType::from_repr)?.promote(known("b", b, DType::from_repr)?)
            as galileo_dtype)
    };
    // SAFETY: the C contract.
    unsafe { store(out, promoted) }
}

/// The type in which a tensor of `dtype` meets `scalar`, in a context whose default float is
/// `default_float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_dtype_promote_scalar(
    dtype: galileo_dtype,
    scalar: galileo_scalar,
    default_float: galileo_dtype,
    out: *mut galileo_dtype,
) -> galileo_status {
    let is_default = |dtype: &DType| matches!(dtype, DType::F32 | DType::F64);
    let promoted = || {
        let float =
            known("default_float", default_float, |n| DType::from_repr(n).filter(is_default))?;
        let kind = scalar.get("scalar.kind")?.kind();
        Ok(known("dtype", dtype, DType::from_repr)?.promote_weak(kind, float) as galileo_dtype)
    };
    // SAFETY: the C contract.
    unsafe { store(out, promoted) }
}

/// The `dtype` field of an options struct, where 0 is no type.
pub(crate) fn optional_dtype(dtype: galileo_dtype) -> Result<Option<DType>> {
    (dtype != 0).then(|| known("options->dtype", dtype, DType::from_repr)).transpose()
}
