//! Modules, and what their kernels take.

use std::ffi::{CString, c_char, c_void};

use galileo::{DType, Kernel, Module, ParameterKind, Signature};

use crate::boundary::arguments::{bytes, known, path, required, store, text};
use crate::boundary::handle;
use crate::boundary::options;
use crate::boundary::status::{Failure, GALILEO_ERROR_INDEX, Result, galileo_status};
use crate::runtime::context::galileo_context;
use crate::types::dtype::galileo_dtype;

/// Your own kernels, from `galileo compile`, checked and ready for one context.
pub struct galileo_module {
    module: Module,
    names: Vec<CString>,
}

/// One kernel of a module, for one type.
pub struct galileo_kernel {
    pub(crate) kernel: Kernel,
    name: CString,
    /// The name and type of each parameter.
    texts: Vec<[CString; 2]>,
}

/// A `global` or `constant` pointer: a contiguous tensor at offset 0.
pub const GALILEO_PARAMETER_POINTER: i32 = 1;
/// A GALILEO_VIEW: a tensor of any offset and strides.
pub const GALILEO_PARAMETER_VIEW: i32 = 2;
pub const GALILEO_PARAMETER_LOCAL: i32 = 3;
pub const GALILEO_PARAMETER_SCALAR: i32 = 4;
pub const GALILEO_PARAMETER_VECTOR: i32 = 5;
pub const GALILEO_PARAMETER_STRUCT: i32 = 6;

const _: () = assert!(
    ParameterKind::Pointer as i32 == GALILEO_PARAMETER_POINTER
        && ParameterKind::View as i32 == GALILEO_PARAMETER_VIEW
        && ParameterKind::Local as i32 == GALILEO_PARAMETER_LOCAL
        && ParameterKind::Scalar as i32 == GALILEO_PARAMETER_SCALAR
        && ParameterKind::Vector as i32 == GALILEO_PARAMETER_VECTOR
        && ParameterKind::Struct as i32 == GALILEO_PARAMETER_STRUCT
);

/// Its name lives as long as the handle that it came from.
#[repr(C)]
pub struct galileo_kernel_info {
    pub name: *const c_char,
    pub parameter_count: usize,
    /// What its reqd_work_group_size says, or zeros.
    pub required_group: [i64; 3],
    /// What T stands for in it, or 0.
    pub dtype: galileo_dtype,
    pub reserved: i32,
}

/// For a pointer or view, the type is what it points at. The strings live as long as the kernel.
#[repr(C)]
pub struct galileo_parameter_info {
    pub name: *const c_char,
    /// In OpenCL C.
    pub type_name: *const c_char,
    /// A GALILEO_PARAMETER constant.
    pub kind: i32,
    /// 1 if the kernel only reads through it.
    pub is_const: i32,
    /// The type of its numbers, or 0 for a struct or void.
    pub dtype: galileo_dtype,
    /// How many numbers a vector has; otherwise 1.
    pub lanes: i32,
    pub size: usize,
    pub alignment: usize,
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

pub(crate) fn nth<T>(what: &str, items: impl Iterator<Item = T>, index: usize) -> Result<T> {
    let all: Vec<_> = items.collect();
    let message = format!("index is {index}, and there are {} {what}", all.len());
    all.into_iter().nth(index).ok_or_else(|| Failure::new(GALILEO_ERROR_INDEX, message))
}

fn describe(name: &CString, signature: &Signature, dtype: Option<DType>) -> galileo_kernel_info {
    galileo_kernel_info {
        name: name.as_ptr(),
        parameter_count: signature.parameters.len(),
        required_group: signature.required_group.unwrap_or_default().map(|side| side as i64),
        dtype: dtype.map_or(0, |dtype| dtype as galileo_dtype),
        reserved: 0,
    }
}

impl From<Module> for galileo_module {
    fn from(module: Module) -> Self {
        let names = module.kernels().map(|(signature, _)| c_string(&signature.name)).collect();
        Self { module, names }
    }
}

/// Reads and checks a module file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_load(
    context: *mut galileo_context,
    path: *const c_char,
    out: *mut *mut galileo_module,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            Ok(Module::load(&required("context", context)?.0, self::path("path", path)?)?.into())
        })
    }
}

/// Checks and copies a module in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_from_bytes(
    context: *mut galileo_context,
    data: *const c_void,
    size: usize,
    out: *mut *mut galileo_module,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            Ok(Module::from_bytes(&required("context", context)?.0, &*bytes(data, size)?)?.into())
        })
    }
}

/// The number of its kernels. Those of a template count once for each type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_get_kernel_count(
    module: *const galileo_module,
    out: *mut usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("module", module)?.names.len())) }
}

/// Fills in `*out`, whose size is `size`, for the kernel at `index` of those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_get_kernel_info(
    module: *const galileo_module,
    index: usize,
    out: *mut galileo_kernel_info,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        options::fill(out, size, || {
            let galileo_module { module, names } = required("module", module)?;
            let (signature, dtype) = nth("kernels", module.kernels(), index)?;
            Ok(describe(&names[index], signature, dtype))
        })
    }
}

/// The kernel `name` with `dtype` as T. That may be 0 if there is no choice. This is the call that
/// hands the driver a binary, or else compiles the module's source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_get_kernel(
    module: *const galileo_module,
    name: *const c_char,
    dtype: galileo_dtype,
    out: *mut *mut galileo_kernel,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let dtype =
                (dtype != 0).then(|| known("dtype", dtype, DType::from_repr)).transpose()?;
            let kernel = required("module", module)?.module.kernel(text("name", name)?, dtype)?;
            let Signature { name, parameters, .. } = kernel.signature();
            let texts = parameters.iter().map(|p| [c_string(&p.name), c_string(&p.type_name)]);
            Ok(galileo_kernel { name: c_string(name), texts: texts.collect(), kernel })
        })
    }
}

/// Fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_kernel_get_info(
    kernel: *const galileo_kernel,
    out: *mut galileo_kernel_info,
    size: usize,
) -> galileo_status {
    let info = |k: &galileo_kernel| describe(&k.name, k.kernel.signature(), k.kernel.dtype());
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || required("kernel", kernel).map(info)) }
}

/// Fills in `*out`, whose size is `size`, for the parameter at `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_kernel_get_parameter_info(
    kernel: *const galileo_kernel,
    index: usize,
    out: *mut galileo_parameter_info,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        options::fill(out, size, || {
            let galileo_kernel { kernel, texts, .. } = required("kernel", kernel)?;
            let parameter = nth("parameters", kernel.signature().parameters.iter(), index)?;
            Ok(galileo_parameter_info {
                name: texts[index][0].as_ptr(),
                type_name: texts[index][1].as_ptr(),
                kind: parameter.kind as i32,
                is_const: parameter.is_const.into(),
                dtype: parameter.dtype.map_or(0, |dtype| dtype as galileo_dtype),
                lanes: parameter.lanes as i32,
                size: parameter.size,
                alignment: parameter.alignment,
            })
        })
    }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_retain(module: *mut galileo_module) -> *mut galileo_module {
    // SAFETY: the C contract.
    unsafe { handle::retain(module) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_module_release(module: *mut galileo_module) {
    // SAFETY: the C contract.
    unsafe { handle::release(module) }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_kernel_retain(kernel: *mut galileo_kernel) -> *mut galileo_kernel {
    // SAFETY: the C contract.
    unsafe { handle::retain(kernel) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_kernel_release(kernel: *mut galileo_kernel) {
    // SAFETY: the C contract.
    unsafe { handle::release(kernel) }
}
