//! Plans a cosine or sine transform along one axis as a single launch.

use galileo_kernels::families::Dim;
use galileo_kernels::families::fft::{Cosine, Form};
use galileo_kernels::{DType, Target};

use super::route::Route;
use super::side::Side;
use super::stage::Stage;
use super::{BATCH_DIMS, Memory, Plan, Sweep, View, sides};
use crate::ops::fft::cosine::{Quads, points};
use crate::runtime::Table;
use crate::tensor::Layout;

/// All that such a plan depends on. The layouts have one shape, and are not empty.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ops::fft) struct CosineProblem {
    pub cosine: Cosine,
    /// The real type of both sides.
    pub dtype: DType,
    pub axis: usize,
    pub scale: f64,
    pub input: Layout,
    pub output: Layout,
    pub target: Target,
}

impl CosineProblem {
    /// `None` if a group cannot hold a line, or its complex transform is not smooth.
    pub fn plan(&self) -> Option<Plan> {
        let Self { cosine, dtype, axis, .. } = *self;
        let view = |memory, layout: &Layout| View { memory, dtype, layout: layout.clone() };
        let (from, to) = (view(Memory::Input, &self.input), view(Memory::Output, &self.output));
        let (source, destination, mut batch) = sides(&from, &to, axis);
        let repeats: Vec<Dim> = batch.split_off(batch.len().min(BATCH_DIMS));
        let length = self.input.shape[axis];
        // Kernels count the distances within a line in 32 bits.
        let is_near = |side: &Side| side.stride.unsigned_abs() as usize * length < 1 << 31;
        (is_near(&source) && is_near(&destination)).then_some(())?;
        let with_quads = |side: Side, is_output: bool| Side {
            form: Form::Quads,
            quads: Quads::new(cosine, length, is_output),
            factors: Some(Table::Quads { cosine, length, is_output }),
            ..side
        };
        let destination = Side { scale: [self.scale; 2], ..with_quads(destination, true) };
        let stage = Stage::new(points(cosine, length), &with_quads(source, false), &destination);
        let mut route = Route::new(self.target, dtype.to_complex(), &batch, 0);
        route.try_whole(&stage).then(|| {
            let mut plan = Plan::empty(dtype.to_complex());
            plan.sweeps.push(Sweep {
                steps: route.steps,
                moved: [from.memory, to.memory],
                repeats,
            });
            plan.with_needs(&self.target)
        })
    }
}
