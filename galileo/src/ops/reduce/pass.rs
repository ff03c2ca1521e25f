//! Launches one pass of a reducer over an input that has been validated.

use galileo_kernels::families::reduce::{self, Reducer};
use galileo_kernels::{DType, Kernel, Kind};

use super::plan::{Launch, Plan, Problem};
use crate::ops::operand::encode;
use crate::runtime::Argument;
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
            centres: None,
        }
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
        let (context, dtype, reducer) = (self.context(), x.dtype(), pass.reducer);
        let problem = Problem::new(&x.layout, axes, &out.layout, pass.is_scan);
        let (style, cores) = (context.style(), context.facts().compute_units);
        let Plan { main, merge } = Plan::new(&problem, reduce::lanes(dtype, style), style, cores);

        let computed = reducer.compute_type(dtype, context.default_float());
        let parameter_type = if computed.kind() < Kind::Float { DType::F32 } else { computed };
        let parameter = encode("the parameter", pass.parameter.into(), parameter_type)?;
        let partials =
            merge.map(|(_, bytes)| self.allocate(bytes * reducer.bins(dtype))).transpose()?;
        let launch = |kernel, Launch { mut job, grid }| {
            job.is_flipped = pass.is_flipped.into();
            job.of_sizes = pass.of_sizes.into();
            job.takes_root = pass.takes_root.into();
            job.has_centre = pass.centres.is_some().into();
            job.stores_wide =
                (out.dtype() != reducer.result_type(dtype, context.default_float())).into();
            job.parameter = parameter;
            let arguments = [
                Argument::Write(&out.buffer),
                Argument::Read(&x.buffer),
                pass.centres.map_or(Argument::Unused, |centres| Argument::Read(&centres.buffer)),
                partials.as_ref().map_or(Argument::Unused, Argument::Write),
                Argument::value(&job),
            ];
            self.launch(kernel, grid, &arguments)
        };

        if merge.is_some() {
            launch(Kernel::Reduce(reducer, dtype), main)?;
        }
        match pass.is_scan {
            true => launch(Kernel::Scan(reducer, dtype), main),
            false => launch(Kernel::Reduce(reducer, dtype), merge.map_or(main, |(merge, _)| merge)),
        }
    }
}
