//! Checks a launch's arguments against the kernel's signature, and puts them in its terms.

use bytemuck::NoUninit;
use galileo_kernels::module::{Parameter, ParameterKind, Signature, VIEW_DIMS, ViewLayout};
use galileo_kernels::{DType, Element, Scalar};

use super::numbers::{encode, encode_elements};

use crate::error::{ensure, error};
use crate::runtime::{self, KernelLimits};
use crate::tensor::tuple;
use crate::{Error, Queue, Result, Tensor};

/// One argument of [`super::Kernel::launch`]. A tensor or a number converts to one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// For a `global` or `constant` pointer, or a `GALILEO_VIEW`.
    Tensor(&'a Tensor),
    /// For a scalar. It takes the parameter's type, unless that is of a lower kind or too narrow
    /// for an integer. A complex number is also the two lanes of a `float2` or `double2`.
    Scalar(Scalar),
    /// For a vector: one such number for each lane.
    Vector(Vec<Scalar>),
    /// For a struct, scalar or vector: exactly its bytes.
    Bytes(&'a [u8]),
    /// For a `local` pointer: how many bytes each group gets.
    Local(usize),
    /// For a vector, scalar or struct: the bytes of an array of this type. A struct takes them as
    /// they are. For the others they are numbers, which take the parameter's type.
    Elements(DType, &'a [u8]),
}

impl<'a> Argument<'a> {
    /// The bytes of a `repr(C)` struct that mirrors the kernel's.
    pub fn bytes_of(value: &'a impl NoUninit) -> Self {
        Self::Bytes(bytemuck::bytes_of(value))
    }

    /// A vector of these numbers.
    pub fn vector(lanes: impl IntoIterator<Item = impl Into<Scalar>>) -> Self {
        Self::Vector(lanes.into_iter().map(Into::into).collect())
    }

    /// These numbers, which keep their values if the parameter has another type.
    pub fn elements<T: Element>(elements: &'a [T]) -> Self {
        Self::Elements(T::DTYPE, bytemuck::cast_slice(elements))
    }

    fn sort(&self) -> &'static str {
        match self {
            Self::Tensor(_) => "a tensor",
            Self::Scalar(_) => "a number",
            Self::Vector(_) => "a vector",
            Self::Bytes(_) => "bytes",
            Self::Elements(..) => "an array of numbers",
            Self::Local(_) => "local memory",
        }
    }
}

impl<'a> From<&'a Tensor> for Argument<'a> {
    fn from(tensor: &'a Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

impl<T: Into<Scalar>> From<T> for Argument<'_> {
    fn from(number: T) -> Self {
        Self::Scalar(number.into())
    }
}

/// One argument as the driver takes it.
pub(super) enum Bound<'a> {
    Borrowed(runtime::Argument<'a>),
    Encoded(Vec<u8>),
}

impl Bound<'_> {
    pub fn raw(&self) -> runtime::Argument<'_> {
        match self {
            Self::Borrowed(argument) => *argument,
            Self::Encoded(bytes) => runtime::Argument::Bytes(bytes),
        }
    }
}

/// Whether the elements of a tensor of `dtype` are the numbers that `parameter` points at.
fn holds(parameter: &Parameter, dtype: DType) -> bool {
    parameter.dtype.is_none_or(|wanted| {
        dtype == wanted
            || (dtype, wanted) == (DType::Bool, DType::U8)
            || (dtype.part() == wanted && parameter.lanes.is_multiple_of(2))
    })
}

fn check_tensor(queue: &Queue, parameter: &Parameter, tensor: &Tensor) -> Result<()> {
    if parameter.is_const {
        queue.check_owns("the tensor", tensor)?;
    } else {
        queue.check_writable("the tensor", tensor)?;
    }
    let (dtype, Parameter { type_name, size, alignment, .. }) = (tensor.dtype(), parameter);
    ensure!(holds(parameter, dtype), Type, "the tensor holds {dtype}");
    ensure!(
        tensor.buffer.origin.start.is_multiple_of(*alignment),
        InvalidArgument,
        "the tensor's memory does not start at a multiple of {alignment} bytes"
    );
    if parameter.kind == ParameterKind::View {
        ensure!(dtype.size() == *size, Type, "one {dtype} is not the {size} bytes of {type_name}");
        let ndim = tensor.ndim();
        ensure!(ndim <= VIEW_DIMS, Shape, "a view has at most {VIEW_DIMS} dimensions, not {ndim}");
        return Ok(());
    }
    ensure!(
        tensor.is_contiguous() && (tensor.offset() == 0 || tensor.count() == 0),
        Shape,
        "a plain pointer takes a contiguous tensor at offset 0, not shape {}, strides {} and \
         offset {}: copy it, or declare the argument with GALILEO_VIEW",
        tuple(tensor.shape()),
        tuple(tensor.strides()),
        tensor.offset()
    );
    let bytes = tensor.count() * dtype.size();
    ensure!(
        bytes.is_multiple_of(*size),
        Shape,
        "the tensor has {bytes} bytes, and each {type_name} has {size}"
    );
    Ok(())
}

fn view_layout(tensor: &Tensor) -> ViewLayout {
    let mut layout = ViewLayout {
        offset: tensor.offset() as i64,
        count: tensor.count() as i64,
        ndim: tensor.ndim() as i32,
        is_contiguous: tensor.is_contiguous().into(),
        shape: [1; VIEW_DIMS],
        strides: [0; VIEW_DIMS],
    };
    for (d, (&size, &stride)) in tensor.shape().iter().zip(tensor.strides()).enumerate() {
        (layout.shape[d], layout.strides[d]) = (size as i64, stride as i64);
    }
    layout
}

fn bind_one<'a>(
    queue: &Queue,
    parameter: &Parameter,
    argument: &Argument<'a>,
    bound: &mut Vec<Bound<'a>>,
) -> Result<()> {
    use ParameterKind::{Local, Pointer, Scalar, Struct, Vector, View};
    let size = parameter.size;
    match (parameter.kind, argument) {
        (Pointer | View, &Argument::Tensor(tensor)) => {
            check_tensor(queue, parameter, tensor)?;
            let access =
                if parameter.is_const { runtime::Argument::Read } else { runtime::Argument::Write };
            bound.push(Bound::Borrowed(access(tensor.buffer.as_ref())));
            if parameter.kind == View {
                bound.push(Bound::Encoded(bytemuck::bytes_of(&view_layout(tensor)).into()));
            }
        }
        (Scalar, &Argument::Scalar(number)) => {
            bound.push(Bound::Encoded(encode(parameter, &[number])?));
        }
        (Vector, Argument::Vector(numbers)) => {
            bound.push(Bound::Encoded(encode(parameter, numbers)?));
        }
        (Vector, &Argument::Scalar(number @ galileo_kernels::Scalar::Complex(_))) => {
            bound.push(Bound::Encoded(encode(parameter, &[number])?));
        }
        (Scalar, Argument::Vector(parts)) if parameter.dtype.is_some_and(|t| t.parts() == 2) => {
            bound.push(Bound::Encoded(encode(parameter, parts)?));
        }
        (Scalar | Vector, &Argument::Elements(dtype, bytes)) => {
            bound.push(Bound::Encoded(encode_elements(parameter, dtype, bytes)?));
        }
        (Scalar | Vector | Struct, &Argument::Bytes(bytes))
        | (Struct, &Argument::Elements(_, bytes)) => {
            ensure!(bytes.len() == size, Shape, "it takes {size} bytes, not {}", bytes.len());
            bound.push(Bound::Borrowed(runtime::Argument::Bytes(bytes)));
        }
        (Local, &Argument::Local(bytes)) => {
            ensure!(
                bytes > 0 && bytes.is_multiple_of(size),
                Shape,
                "it takes a positive multiple of {size} bytes, not {bytes}"
            );
            bound.push(Bound::Borrowed(runtime::Argument::Local(bytes)));
        }
        (kind, _) => {
            let wanted = match kind {
                Pointer | View => "a tensor",
                Local => "local memory",
                Scalar => "a number",
                Vector => "a vector",
                _ => "the bytes of a struct",
            };
            return Err(error!(Type, "it takes {wanted}, not {}", argument.sort()));
        }
    }
    Ok(())
}

pub(super) fn bind<'a>(
    queue: &Queue,
    signature: &Signature,
    arguments: &[Argument<'a>],
    limits: &KernelLimits,
) -> Result<Vec<Bound<'a>>> {
    let (name, wanted, given) = (&signature.name, signature.parameters.len(), arguments.len());
    ensure!(given == wanted, Type, "{signature} takes {wanted} arguments, not {given}");
    let (mut bound, mut local_bytes) = (Vec::with_capacity(2 * given), 0_u64);
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        bind_one(queue, parameter, argument, &mut bound).map_err(|cause| {
            Error::new(cause.kind(), format!("the argument `{parameter}` of {name}: {cause}"))
        })?;
        if let Argument::Local(bytes) = argument {
            local_bytes = local_bytes.saturating_add(*bytes as u64);
        }
    }
    let facts = queue.context().driver_facts()?;
    if !queue.context().target().quirks.understates_local_memory {
        local_bytes = local_bytes.saturating_add(limits.local_bytes);
    }
    ensure!(
        local_bytes <= facts.local_bytes,
        OutOfMemory,
        "{name} needs {local_bytes} bytes of local memory, and {} has {}",
        facts.name,
        facts.local_bytes
    );
    Ok(bound)
}
