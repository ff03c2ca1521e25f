//! Plans the launch of a GPU's kernel for rows.

use galileo_kernels::families::normalize::{Instance, LANES, Normalizing, PER_THREAD, RowOp};
use galileo_kernels::{Kernel, Scalar, Target};

use super::Affine;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};
use crate::{Result, Tensor};

/// Its operands are the output, the input, the weight and the bias.
pub(super) struct RowPlan {
    kernel: Kernel,
    grid: Grid,
    job: Normalizing,
}

impl RowPlan {
    /// The plan for the last axis of `x`, which is not empty, if the kernel takes these operands.
    pub fn new(op: RowOp, x: &Tensor, affine: Affine, out: &Tensor, on: &Target) -> Option<Self> {
        let (dtype, length) = (x.dtype(), x.shape()[x.ndim() - 1]);
        let inputs = || [Some(x), affine.weight, affine.bias].into_iter().flatten();
        let is_plain = |each: &Tensor| each.dtype() == dtype && each.is_contiguous();
        // A team reads its whole row before it writes.
        let is_safe = |each: &Tensor| {
            !each.may_overlap(out) || (std::ptr::eq(each, x) && x.coincides_with(out))
        };
        let fits = !on.is_cpu() && length <= on.group() * PER_THREAD;
        (fits && is_plain(out) && inputs().all(|each| is_plain(each) && is_safe(each)))
            .then_some(())?;

        let is_aligned =
            length % LANES == 0 && inputs().chain([out]).all(|each| each.offset() % LANES == 0);
        // Small teams exchange less, but must fill sectors of memory and keep the device busy.
        let rows = x.count() / length;
        let coalescing =
            2 * on.costs.sector_bytes / dtype.size() / if is_aligned { LANES } else { 1 };
        let filling = on.compute_units * on.group() / rows;
        let wanted = coalescing.max(filling).min(length.div_ceil(LANES));
        let team = wanted.max(length.div_ceil(PER_THREAD)).next_power_of_two().min(on.group());
        let first = |each: Option<&Tensor>| each.map_or(0, Tensor::offset) as i64;
        let job = Normalizing {
            out_first: first(Some(out)),
            x_first: first(Some(x)),
            weight_first: first(affine.weight),
            bias_first: first(affine.bias),
            rows: rows as i64,
            eps: Scalar::from(affine.eps).encode(dtype.computed())?,
            length: length as i32,
            team_bits: team.ilog2() as i32,
            op: op as i32,
            has_weight: affine.weight.is_some().into(),
            has_bias: affine.bias.is_some().into(),
            unused: 0,
        };
        let instance = if is_aligned { Instance::AlignedRows } else { Instance::UnalignedRows };
        let grid = Grid::new(rows.div_ceil(on.group() / team), on.group());
        Some(Self { kernel: Kernel::Normalize(instance, dtype), grid, job })
    }
}

impl Plan for RowPlan {
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let [x, weight, bias] = [1, 2, 3].map(|i| Argument::Read(Slot::Operand(i)));
        let out = Argument::Write(Slot::Operand(0));
        let arguments = &[out, x, weight, bias, Argument::value(&self.job)];
        visit(Launch { kernel: self.kernel, grid: self.grid, arguments })
    }
}
