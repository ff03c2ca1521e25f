//! Plans the launches of an elementwise kernel. Pure: no device is involved.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::elementwise::{self, Function, Skeleton, Walk};
use galileo_kernels::families::{Number, OPERANDS};
use galileo_kernels::{DType, Kernel, Target};

use super::{Layout, Walker};
use crate::Result;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};

/// A tensor, as a planner sees it.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub slot: Slot,
    pub dtype: DType,
    pub layout: &'a Layout,
}

/// An input of a [`MapPlan`].
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    View(View<'a>),
    Scalar(Number),
}

/// The launches that compute one function of each element.
pub(crate) struct MapPlan {
    function: Function,
    dtype: DType,
    /// The output, and then each input.
    pointers: ArrayVec<Argument<'static, Slot>, OPERANDS>,
    skeleton: Skeleton,
    grid: Grid,
    walk: Walk,
    /// The last elements, where the first launch leaves some.
    tail: Option<Box<(Walk, Grid)>>,
}

impl MapPlan {
    /// Computes `function` in `dtype`. The inputs broadcast to `out`, which is not empty, and each
    /// either coincides with it or shares no element with it.
    #[inline]
    pub fn new<'a>(
        function: Function,
        dtype: DType,
        inputs: impl IntoIterator<Item = Source<'a>>,
        out: View<'a>,
        target: &Target,
    ) -> Self {
        let mut plan = Self {
            function,
            dtype,
            pointers: ArrayVec::new(),
            skeleton: Skeleton::Strided,
            grid: Grid::new(0, 0),
            walk: Walk::zeroed(),
            tail: None,
        };
        let (walk, mut layouts) = (&mut plan.walk, [None; OPERANDS]);
        layouts[0] = Some(out.layout);
        let mut widest = out.dtype.size().max(dtype.size());
        plan.pointers.push(Argument::Write(out.slot));
        for (i, input) in inputs.into_iter().enumerate() {
            plan.pointers.push(match input {
                Source::Scalar(number) => {
                    walk.inputs.scalar[i] = number;
                    walk.inputs.scalars |= 2 << i;
                    Argument::Unused
                }
                Source::View(x) => {
                    layouts[i + 1] = Some(x.layout);
                    walk.inputs.source_type = x.dtype as i32;
                    widest = widest.max(x.dtype.size());
                    Argument::Read(x.slot)
                }
            });
        }
        walk.inputs.op = function.number();

        let walker = Walker::new(function, dtype, widest, target);
        (plan.skeleton, plan.grid) = walker.plan(walk, layouts);
        if plan.skeleton == Skeleton::Flat {
            plan.tail = walker.split_off_tail(walk).map(Box::new);
        } else if let Some((grid, tail)) = walker.interleave_short_rows(walk) {
            (plan.grid, plan.tail) = (grid, tail.map(Box::new));
        }
        plan
    }
}

impl Plan for MapPlan {
    #[inline]
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let mut launch = |skeleton, grid, walk: &Walk| {
            let mut arguments = [Argument::Unused; OPERANDS + 1];
            let count = self.pointers.len();
            arguments[..count].copy_from_slice(&self.pointers);
            arguments[count] = match skeleton {
                Skeleton::Strided => Argument::value(walk),
                Skeleton::Flat => Argument::value(&walk.inputs),
            };
            let kernel = Kernel::Elementwise(
                elementwise::Instance::Map(self.function, skeleton),
                self.dtype,
            );
            visit(Launch { kernel, grid, arguments: &arguments[..=count] })
        };
        launch(self.skeleton, self.grid, &self.walk)?;
        self.tail.as_deref().map_or(Ok(()), |(walk, grid)| launch(Skeleton::Strided, *grid, walk))
    }
}
