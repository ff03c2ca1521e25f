//! Fused expressions.

use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use galileo::{BinaryOp, DType, Expr, Fused, Operand, Queue, ReduceOp, Tensor, UnaryOp};

use crate::boundary::arguments::{array, known, required, store};
use crate::boundary::handle;
use crate::boundary::options;
use crate::boundary::status::{Failure, Result, galileo_status, guard};
use crate::memory::tensor::{self, galileo_tensor};
use crate::ops::elementwise::{galileo_binary_op, galileo_elementwise_options, galileo_unary_op};
use crate::ops::reduce::{self, galileo_reduce_op, galileo_reduce_options};
use crate::runtime::queue::galileo_queue;
use crate::types::dtype::galileo_dtype;
use crate::types::scalar::galileo_scalar;

/// The most nodes in an expression.
pub const GALILEO_MAX_NODES: i32 = 1024;
const _: () = assert!(GALILEO_MAX_NODES as usize == Expr::MAX_NODES);

/// A formula under construction. Each call that adds a node stores its number, which later nodes
/// take as an operand.
pub struct galileo_expression(Mutex<Vec<Expr>>);

pub type galileo_node = i32;

/// Outputs of an expression that are computed together, in as few passes over memory as the kernels
/// allow. It belongs to no context, and keeps a plan for each set of types and layouts it meets.
pub struct galileo_fused(Fused);

#[repr(C)]
pub struct galileo_fused_output_info {
    pub dtype: galileo_dtype,
    pub reserved: i32,
    pub ndim: usize,
    /// GALILEO_MAX_DIMS entries, of which the first `ndim` count.
    pub shape: [i64; 16],
}

struct Nodes<'a>(MutexGuard<'a, Vec<Expr>>);

impl Nodes<'_> {
    unsafe fn of(expression: *const galileo_expression) -> Result<Self> {
        // SAFETY: the C contract.
        let nodes = unsafe { required("expression", expression) }?.0.lock();
        Ok(Self(nodes.unwrap_or_else(PoisonError::into_inner)))
    }

    fn get(&self, name: &str, node: galileo_node) -> Result<&Expr> {
        let missing = || format!("{name} is {node}, and the expression has {} nodes", self.0.len());
        self.0.get(node as usize).ok_or_else(|| Failure::invalid(missing()))
    }
}

unsafe fn add(
    expression: *mut galileo_expression,
    out: *mut galileo_node,
    make: impl FnOnce(&Nodes) -> Result<Expr>,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        store(out, || {
            let mut nodes = Nodes::of(expression)?;
            let (new, number) = (make(&nodes)?, nodes.0.len() as galileo_node);
            if number == GALILEO_MAX_NODES {
                let message = format!("an expression has at most {number} nodes: fuse it in parts");
                return Err(Failure::invalid(message));
            }
            nodes.0.push(new);
            Ok(number)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_new(
    out: *mut *mut galileo_expression,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(galileo_expression(Mutex::default()))) }
}

/// The tensor or wrapped scalar that each call passes at `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_argument(
    expression: *mut galileo_expression,
    index: usize,
    out: *mut galileo_node,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { add(expression, out, |_| Ok(Expr::argument(index))) }
}

/// A number that is the same in every call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_scalar(
    expression: *mut galileo_expression,
    value: galileo_scalar,
    out: *mut galileo_node,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { add(expression, out, |_| Ok(value.get("value.kind")?.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_unary(
    expression: *mut galileo_expression,
    op: galileo_unary_op,
    x: galileo_node,
    out: *mut galileo_node,
) -> galileo_status {
    let make = |nodes: &Nodes| Ok(nodes.get("x", x)?.unary(known("op", op, UnaryOp::from_repr)?));
    // SAFETY: the C contract.
    unsafe { add(expression, out, make) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_binary(
    expression: *mut galileo_expression,
    op: galileo_binary_op,
    a: galileo_node,
    b: galileo_node,
    out: *mut galileo_node,
) -> galileo_status {
    let op = || known("op", op, BinaryOp::from_repr);
    // SAFETY: the C contract.
    unsafe {
        add(expression, out, |nodes| Ok(nodes.get("a", a)?.binary(op()?, nodes.get("b", b)?)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_where(
    expression: *mut galileo_expression,
    condition: galileo_node,
    a: galileo_node,
    b: galileo_node,
    out: *mut galileo_node,
) -> galileo_status {
    let make = |nodes: &Nodes| {
        Ok(nodes.get("condition", condition)?.where_(nodes.get("a", a)?, nodes.get("b", b)?))
    };
    // SAFETY: the C contract.
    unsafe { add(expression, out, make) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_cast(
    expression: *mut galileo_expression,
    x: galileo_node,
    dtype: galileo_dtype,
    out: *mut galileo_node,
) -> galileo_status {
    let make =
        |nodes: &Nodes| Ok(nodes.get("x", x)?.cast(known("dtype", dtype, DType::from_repr)?));
    // SAFETY: the C contract.
    unsafe { add(expression, out, make) }
}

/// As galileo_reduce. Sums, means, extremes and their places over the last axes need no pass of
/// their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_reduce(
    expression: *mut galileo_expression,
    op: galileo_reduce_op,
    x: galileo_node,
    options: *const galileo_reduce_options,
    out: *mut galileo_node,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        add(expression, out, |nodes| {
            let (op, options) = (known("op", op, ReduceOp::from_repr)?, reduce::convert(options)?);
            Ok(nodes.get("x", x)?.reduce(op, &options))
        })
    }
}

/// What computes the `count` nodes `outputs`. It does not need the expression afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fused_new(
    expression: *const galileo_expression,
    count: usize,
    outputs: *const galileo_node,
    out: *mut *mut galileo_fused,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let (nodes, outputs) = (Nodes::of(expression)?, array("outputs", outputs, count)?);
            let outputs = outputs.iter().map(|&node| nodes.get("an output", node).cloned());
            Ok(galileo_fused(Fused::new(&outputs.collect::<Result<Vec<_>>>()?)?))
        })
    }
}

struct Call<'a> {
    queue: Queue,
    fused: &'a Fused,
    arguments: Vec<Operand<'a>>,
}

impl<'a> Call<'a> {
    unsafe fn new(
        queue: *mut galileo_queue,
        fused: *const galileo_fused,
        count: usize,
        arguments: *const *mut galileo_tensor,
    ) -> Result<Self> {
        // SAFETY: the C contract.
        unsafe {
            let given = array("arguments", arguments, count)?.iter();
            let arguments = given.map(|&argument| tensor::operand("an argument", argument));
            let arguments: Vec<_> = arguments.collect::<Result<_>>()?;
            let usual = |argument: &Operand| match argument {
                Operand::Tensor(x) => Some(x.context().queue()),
                _ => None,
            };
            let queue = queue.as_ref().map(|given| given.0.clone());
            let queue = queue.or_else(|| arguments.iter().find_map(usual));
            let queue = queue.ok_or_else(|| Failure::invalid("no argument is a tensor".into()))?;
            Ok(Self { queue, fused: &required("fused", fused)?.0, arguments })
        }
    }

    unsafe fn outs(
        count: usize,
        outs: *const *mut galileo_tensor,
    ) -> Result<Vec<Option<&'a Tensor>>> {
        let get = |&out: &*mut galileo_tensor| {
            // SAFETY: the C contract.
            (!out.is_null()).then(|| unsafe { tensor::tensor("an output", out) })
        };
        // SAFETY: as above.
        unsafe { array("outputs", outs, count) }?.iter().map(|out| get(out).transpose()).collect()
    }
}

/// Computes the outputs for these arguments, in the types of the unfused calls. An entry of
/// `outputs` that is NULL gets a new tensor. Any other is written, as by an _into form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fused_run(
    queue: *mut galileo_queue,
    fused: *const galileo_fused,
    argument_count: usize,
    arguments: *const *mut galileo_tensor,
    options: *const galileo_elementwise_options,
    output_count: usize,
    outputs: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let Call { queue, fused, arguments } = Call::new(queue, fused, argument_count, arguments)?;
        let outs = Call::outs(output_count, outputs)?;
        for (i, result) in queue.evaluate_into(fused, &arguments, &outs)?.into_iter().enumerate() {
            if outs[i].is_none() {
                outputs.add(i).write(handle::share(galileo_tensor::Tensor(result)));
            }
        }
        Ok(())
    })
}

/// How many kernels galileo_fused_run would launch. It launches none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fused_count_launches(
    queue: *mut galileo_queue,
    fused: *const galileo_fused,
    argument_count: usize,
    arguments: *const *mut galileo_tensor,
    options: *const galileo_elementwise_options,
    output_count: usize,
    outputs: *const *mut galileo_tensor,
    out: *mut usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        store(out, || {
            options::read(options)?;
            let Call { queue, fused, arguments } =
                Call::new(queue, fused, argument_count, arguments)?;
            Ok(queue.launches(fused, &arguments, &Call::outs(output_count, outputs)?)?)
        })
    }
}

/// Fills in `*out`, whose size is `size`, for output `index` and these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fused_get_output_info(
    fused: *const galileo_fused,
    argument_count: usize,
    arguments: *const *mut galileo_tensor,
    index: usize,
    out: *mut galileo_fused_output_info,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        options::fill(out, size, || {
            let Call { queue, fused, arguments } =
                Call::new(null_mut(), fused, argument_count, arguments)?;
            let layouts = queue.output_layouts(fused, &arguments)?;
            let (dtype, sizes) =
                crate::modules::module::nth("outputs", layouts.into_iter(), index)?;
            let shape = std::array::from_fn(|d| sizes.get(d).map_or(0, |&size| size as i64));
            Ok(galileo_fused_output_info {
                dtype: dtype as galileo_dtype,
                reserved: 0,
                ndim: sizes.len(),
                shape,
            })
        })
    }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_retain(
    expression: *mut galileo_expression,
) -> *mut galileo_expression {
    // SAFETY: the C contract.
    unsafe { handle::retain(expression) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_expression_release(expression: *mut galileo_expression) {
    // SAFETY: the C contract.
    unsafe { handle::release(expression) }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fused_retain(fused: *mut galileo_fused) -> *mut galileo_fused {
    // SAFETY: the C contract.
    unsafe { handle::retain(fused) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fused_release(fused: *mut galileo_fused) {
    // SAFETY: the C contract.
    unsafe { handle::release(fused) }
}
