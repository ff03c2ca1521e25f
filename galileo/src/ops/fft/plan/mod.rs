//! Turns a transform into a list of launches. Pure: no device is involved.
//!
//! This file orders the axes and cuts batches into pieces, `route` breaks the transform along one
//! axis into stages, and `cpu` and `gpu` find each stage's kernel and grid. `launches` lists the
//! result for the executor.

mod cosine;
mod cpu;
mod gpu;
mod launches;
mod route;
mod side;
mod stage;

use galileo_kernels::families::Dim;
use galileo_kernels::families::fft::{Job, LINE_DIMS, Variant, lanes};
use galileo_kernels::{DType, Kernel, Program, Target};
pub(super) use launches::{ChirpPlan, PlacedPlan};

pub(super) use self::cosine::CosineProblem;
use self::route::{Domain, Route};
use self::side::Side;
use super::call::Call;
use crate::runtime::{Grid, Table};
use crate::tensor::{Layout, merge_dims};

/// The dimensions of a batch that one launch takes. The passes of a long transform need the rest.
const BATCH_DIMS: usize = LINE_DIMS - 4;

/// The size of the pieces in which a batch goes through several launches. On a CPU a piece stays in
/// the cache between them; on a GPU the size only bounds the scratch.
const CPU_PIECE_BYTES: usize = 4 << 20;
const GPU_PIECE_BYTES: usize = 256 << 20;

/// All that a plan depends on. Neither tensor is empty, and there is an axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Problem {
    pub call: Call,
    pub input: Layout,
    pub output: Layout,
    pub is_in_place: bool,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Memory {
    Input,
    Output,
    Scratch(usize),
}

/// One launch.
#[derive(Clone, Copy, Debug)]
struct Step {
    pub variant: Variant,
    pub grid: Grid,
    pub job: Job,
    pub local_bytes: usize,
    pub from: Memory,
    pub to: Memory,
    /// Its twiddles, and the factors of its input and of its output.
    pub tables: [Option<Table>; 3],
}

/// Steps that transform one piece of a batch along one axis, and the pieces that they repeat for.
#[derive(Debug)]
struct Sweep {
    pub steps: Vec<Step>,
    /// The memories that the first two strides of each repeat move through.
    moved: [Memory; 2],
    repeats: Vec<Dim>,
}

impl Sweep {
    pub fn repeat_count(&self) -> i64 {
        self.repeats.iter().map(|dim| dim.size).product()
    }

    /// How far `memory` has moved on in this repeat.
    pub fn shift(&self, mut repeat: i64, memory: Memory) -> i64 {
        let Some(operand) = self.moved.iter().position(|&moved| moved == memory) else { return 0 };
        let shifts = self.repeats.iter().map(|dim| {
            let index = repeat % dim.size;
            repeat /= dim.size;
            index * dim.stride[operand]
        });
        shifts.sum()
    }
}

#[derive(Debug)]
pub(super) struct Plan {
    /// The complex type that it computes in.
    pub dtype: DType,
    sweeps: Vec<Sweep>,
    /// The bytes of each [`Memory::Scratch`].
    pub scratch: Vec<usize>,
    /// The tables that its steps read, each once.
    pub tables: Vec<Table>,
    /// Those of its programs that exist only as machine code, and so may fail to load.
    pub native_only: Vec<Program>,
}

/// A tensor as a plan sees it.
#[derive(Clone)]
struct View {
    memory: Memory,
    dtype: DType,
    layout: Layout,
}

impl Plan {
    fn empty(dtype: DType) -> Self {
        let (sweeps, scratch, tables, native_only) = Default::default();
        Self { dtype, sweeps, scratch, tables, native_only }
    }

    /// Lists the tables and programs that its steps need.
    fn with_needs(mut self, target: &Target) -> Self {
        for table in self.sweeps.iter().flat_map(|sweep| &sweep.steps).flat_map(|step| step.tables)
        {
            self.tables.extend(table.filter(|table| !self.tables.contains(table)));
        }
        self.native_only =
            self.programs().filter(|program| program.is_native_only(target)).collect();
        self
    }

    pub fn new(problem: &Problem) -> Self {
        let Problem { call, target, .. } = problem;
        let mut plan = Self::empty(call.computed());
        let output =
            View { memory: Memory::Output, dtype: call.dtype, layout: problem.output.clone() };
        let mut from = View {
            memory: if problem.is_in_place { Memory::Output } else { Memory::Input },
            dtype: call.input_type,
            layout: problem.input.clone(),
        };

        // Real samples are read first or written last. Between axes, results wait in the output if
        // they fit there at full precision.
        let (rank, gives_reals) = (call.axes.len(), call.kind.gives_reals());
        let mut order: Vec<_> = (0..rank).rev().collect();
        order.rotate_left(gives_reals.into());
        let mut between = output.clone();
        if rank > 1 && call.dtype != plan.dtype {
            let (mut shape, last) = (call.shape.clone(), call.axes[rank - 1]);
            shape[last] = if gives_reals { call.used_shape[last] } else { shape[last] };
            let layout = Layout::row_major(&shape).expect("it is no larger than the output");
            plan.scratch.push(layout.count() * plan.dtype.size());
            between = View { memory: Memory::Scratch(0), dtype: plan.dtype, layout };
        }

        let (sign, reserved) =
            (if call.kind.is_inverse() { -1.0 } else { 1.0 }, plan.scratch.len());
        for (turn, &i) in order.iter().enumerate() {
            let (axis, is_final) = (call.axes[i], turn + 1 == rank);
            let mut to = if is_final { output.clone() } else { between.clone() };
            // Lines that are all padding are left out, and read as zeros along their own axes.
            to.layout.shape = from.layout.shape.clone();
            to.layout.shape[axis] = call.shape[axis];
            let domain = match i + 1 == rank {
                true if call.kind.takes_reals() => Domain::FromReals,
                true if gives_reals => Domain::ToReals,
                _ => Domain::Complex,
            };
            let scale = if is_final { call.scale() } else { 1.0 };
            let (mut source, mut destination, batch) = sides(&from, &to, axis);
            source.scale[1] = if domain == Domain::FromReals { 1.0 } else { sign };
            destination.scale =
                [scale, if domain == Domain::ToReals { scale } else { scale * sign }];
            let route = |batch: &[Dim], source: &Side, destination: &Side| {
                let route = Route::new(*target, plan.dtype, batch, reserved);
                route.transform(domain, call.lengths[i], source, destination)
            };
            let line_bytes = call.lengths[i] * plan.dtype.size();
            for (route, repeats) in
                in_pieces(*target, line_bytes, batch, source, destination, route)
            {
                plan.scratch.resize(plan.scratch.len().max(reserved + route.scratch.len()), 0);
                for (most, &bytes) in plan.scratch[reserved..].iter_mut().zip(&route.scratch) {
                    *most = bytes.max(*most);
                }
                let moved = [from.memory, to.memory];
                plan.sweeps.push(Sweep { steps: route.steps, moved, repeats });
            }
            from = to;
        }
        plan.with_needs(target)
    }

    pub fn scratch_bytes(&self) -> usize {
        self.scratch.iter().sum()
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.sweeps.iter().flat_map(|sweep| &sweep.steps)
    }

    pub fn programs(&self) -> impl Iterator<Item = Program> {
        self.steps().map(|step| Kernel::Fft(step.variant, self.dtype).program())
    }
}

/// The lines of both views along `axis`, and the dimensions of their batch, innermost first.
fn sides(from: &View, to: &View, axis: usize) -> (Side, Side, Vec<Dim>) {
    let in_parts = |view: &View, elements: isize| elements as i64 * view.dtype.parts() as i64;
    let mut shape = from.layout.shape.clone();
    shape[axis] = 1;
    let mut offsets = [from, to].map(|view| in_parts(view, view.layout.offset as isize));
    let strides_of = |d: usize| [from, to].map(|view| in_parts(view, view.layout.strides[d]));
    let mut batch = merge_dims(&shape, strides_of, &mut offsets).to_vec();
    batch.retain(|dim| dim.size > 1);
    let [source, destination] = [(0, from), (1, to)].map(|(operand, view)| {
        let strides = batch.iter().map(|dim| dim.stride[operand]).collect();
        let (stride, count) = (strides_of(axis)[operand], view.layout.shape[axis]);
        Side::new(view.memory, view.dtype, offsets[operand], stride, count, strides)
    });
    (source, destination, batch)
}

/// The routes that cover `batch`, each with the dimensions over which it repeats.
fn in_pieces(
    target: Target,
    line_bytes: usize,
    batch: Vec<Dim>,
    source: Side,
    destination: Side,
    route: impl Fn(&[Dim], &Side, &Side) -> Route,
) -> Vec<(Route, Vec<Dim>)> {
    // The route of the first `d` dimensions whole and `count` of the next, from `first` on.
    let piece = |d: usize, first: i64, count: i64| {
        let mut dims = batch[..batch.len().min(d + 1)].to_vec();
        let mut ends = [source.clone(), destination.clone()];
        for (operand, side) in ends.iter_mut().enumerate() {
            side.batch.truncate(dims.len());
            side.offset += dims.get(d).map_or(0, |dim| first * dim.stride[operand]);
        }
        if let Some(dim) = dims.get_mut(d) {
            dim.size = count;
        }
        route(&dims, &ends[0], &ends[1])
    };
    let Some(last) = batch.len().min(BATCH_DIMS).checked_sub(1) else {
        return vec![(piece(0, 0, 1), Vec::new())];
    };
    let whole = piece(last, 0, batch[last].size);
    let lines_in = |dims: usize| batch[..dims].iter().map(|dim| dim.size).product::<i64>();
    let (is_cpu, scratch) = (target.is_cpu(), whole.scratch.iter().sum::<usize>());
    let budget = if is_cpu { CPU_PIECE_BYTES } else { GPU_PIECE_BYTES };
    let mut lines = (budget / line_bytes.max(scratch / lines_in(last + 1) as usize)) as i64;
    // Lines that share cache lines stay together.
    lines = lines.max(if source.is_columnar() || destination.is_columnar() { 16 } else { 1 });
    if lines >= lines_in(last + 1) || whole.steps.len() == 1 || !(is_cpu || scratch > 0) {
        return vec![(whole, batch[last + 1..].to_vec())];
    }

    let d = (0..=last).rfind(|&d| lines_in(d) <= lines).unwrap_or(0);
    let tiles = (lanes(whole.dtype, target.kernel_variant)
        * if is_cpu { target.compute_units } else { 16 }) as i64;
    let mut count = lines / lines_in(d);
    count -= if count > tiles { count % tiles } else { 0 };
    let (Dim { size, stride }, outer) = (batch[d], &batch[d + 1..]);
    let repeats =
        [&[Dim { size: size / count, stride: stride.map(|stride| stride * count) }], outer];
    let rest = size % count;
    let mut pieces = vec![(piece(d, 0, count), repeats.concat())];
    pieces.extend((rest > 0).then(|| (piece(d, size - rest, rest), outer.to_vec())));
    pieces
}

#[cfg(test)]
mod tests;
