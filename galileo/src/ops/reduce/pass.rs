//! Plans and runs one pass of a reducer over an input that has been validated.

use galileo_kernels::families::reduce::{self, Reducer};
use galileo_kernels::{DType, Kernel, Kind};
use num_complex::Complex;

use super::plan::{Partition, Problem, Step};
use crate::ops::operand::encode;
use crate::runtime::{Argument, Launch, Plan, Slot};
use crate::tensor::AxisSet;
use crate::{Queue, Result, Tensor};

/// A reducer and its settings, which `reduce/walk.cl` describes.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub reducer: Reducer,
    pub is_scan: bool,
    pub is_flipped: bool,
    pub of_sizes: bool,
    pub takes_root: bool,
    pub parameter: f64,
    /// The elements in each result, which a variance needs.
    pub count: usize,
    /// One for each output, row-major, in the type that the reducer computes in.
    pub centres: Option<&'a Tensor>,
}

impl Pass<'_> {
    pub fn of(reducer: Reducer) -> Self {
        Self {
            reducer,
            is_scan: false,
            is_flipped: false,
            of_sizes: false,
            takes_root: false,
            parameter: 1.0,
            count: 0,
            centres: None,
        }
    }
}

/// The launches of a pass. Its operands are the output, the input and the centres.
struct PassPlan<'a> {
    /// Reduces each split of the input to a state in the scratch, if there are several splits.
    partial: Option<(Kernel, &'a Step)>,
    /// Writes the output.
    last: (Kernel, &'a Step),
    has_centres: bool,
    scratch: Option<usize>,
}

impl<'a> PassPlan<'a> {
    /// Writes the settings of `pass` into the steps of `partition`, and puts those in order.
    #[inline]
    fn new(
        pass: &Pass,
        Partition { main, merge }: &'a mut Partition,
        [dtype, stored, default_float]: [DType; 3],
    ) -> Result<Self> {
        let (reducer, has_centres) = (pass.reducer, pass.centres.is_some());
        let computed = reducer.compute_type(dtype, default_float);
        let parameter_type = if computed.kind() < Kind::Float { DType::F32 } else { computed };
        let both = Complex::new(pass.parameter, pass.count as f64);
        let parameter = encode("the parameter", both.into(), parameter_type.to_complex())?;
        let configure = |Step { job, .. }: &mut Step| {
            job.is_flipped = pass.is_flipped.into();
            job.of_sizes = pass.of_sizes.into();
            job.takes_root = pass.takes_root.into();
            job.has_centre = has_centres.into();
            job.stores_wide = (stored != reducer.result_type(dtype, default_float)).into();
            job.parameter = parameter;
        };
        configure(main);
        if let Some((merge, _)) = merge {
            configure(merge);
        }

        let (main, merge, reduce) =
            (&*main, merge.as_ref(), Kernel::Reduce(reduce::Instance::Reduce(reducer), dtype));
        let last = match pass.is_scan {
            true => (Kernel::Reduce(reduce::Instance::Scan(reducer), dtype), main),
            false => (reduce, merge.map_or(main, |(merge, _)| merge)),
        };
        let scratch = merge.map(|(_, bytes)| bytes * reducer.bins(dtype));
        Ok(Self { partial: merge.map(|_| (reduce, main)), last, has_centres, scratch })
    }
}

impl Plan for PassPlan<'_> {
    fn scratch(&self) -> &[usize] {
        self.scratch.as_slice()
    }

    #[inline]
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let mut launch = |(kernel, step): (Kernel, &Step)| {
            let arguments = &[
                Argument::Write(Slot::Operand(0)),
                Argument::Read(Slot::Operand(1)),
                if self.has_centres { Argument::Read(Slot::Operand(2)) } else { Argument::Unused },
                self.scratch.map_or(Argument::Unused, |_| Argument::Write(Slot::Scratch(0))),
                Argument::value(&step.job),
            ];
            visit(Launch { kernel, grid: step.grid, arguments })
        };
        self.partial.map_or(Ok(()), &mut launch)?;
        launch(self.last)
    }
}

impl Queue {
    /// `out` has the dimensions of `x`, with size 1 in `axes` unless this is a scan. It has the
    /// reducer's result type, or the type which that computes in.
    pub(super) fn run_pass(
        &self,
        pass: Pass,
        x: &Tensor,
        axes: AxisSet,
        out: &Tensor,
    ) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let (problem, context) =
            (Problem::new(&x.layout, axes, &out.layout, pass.is_scan), self.context());
        let types = [x.dtype(), out.dtype(), context.default_float()];
        let mut partition = Partition::new(
            &problem,
            reduce::lanes(x.dtype(), context.target().kernel_variant),
            context.target(),
        );
        let centres = pass.centres.unwrap_or(x);
        self.execute(
            &PassPlan::new(&pass, &mut partition, types)?,
            &[&out.buffer, &x.buffer, &centres.buffer],
        )
    }
}
