//! Cuts the ops of a window into the launches that take least time. Pure: no device is involved.
//!
//! A fused launch loads its inputs, runs its ops and stores those results that are read later, all
//! tile by tile and in any order of the tiles. So it may read what it has written only through the
//! very same view, and what it stores must lie on its other operands element for element, or apart.

use std::ops::Range;

use arrayvec::ArrayVec;
use galileo_kernels::families::fusion::{OPERANDS, STEPS, TYPES, tile};
use galileo_kernels::{DType, Target};

use super::super::code::most_constants;
use super::super::geometry::is_cut_by_rows;
use super::list::{Input, List, MOST_OPS, Op, Types, View, Views, members};
use super::order::{Ops, groups};

/// A launch of one op by its own kernel, or of several by a fusion kernel.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pass {
    /// Places in [`Plan::order`].
    pub ops: Range<usize>,
    pub fused: Option<Fusion>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fusion {
    pub compute_type: DType,
    pub loads: Views,
    /// The places of the ops whose results go to memory.
    pub stores: Ops,
}

pub(super) struct Plan {
    /// The ops that run.
    pub order: ArrayVec<usize, MOST_OPS>,
    pub passes: ArrayVec<Pass, MOST_OPS>,
}

/// What an op has to do with the others, all named by their places in the order.
#[derive(Clone, Default)]
struct Links {
    /// Each view that it reads, with the last op before it that wrote any of those elements.
    reads: ArrayVec<(usize, Option<usize>), 3>,
    /// The ops whose results it is the last to need.
    ends: Ops,
}

/// Ops that a fusion kernel could run in one launch, were it not for their stores.
struct Run {
    first: usize,
    types: Types,
    loads: Views,
    stores: Ops,
    steps: usize,
    constants: usize,
}

/// Costs are in bytes: those that memory would move in the same time.
pub(super) struct Planner<'a> {
    list: &'a List,
    target: &'a Target,
    /// Whether to fuse whatever can be, however slow.
    is_eager: bool,
    order: ArrayVec<usize, MOST_OPS>,
    links: ArrayVec<Links, MOST_OPS>,
}

impl<'a> Planner<'a> {
    /// `visible` has the views whose buffers are not released.
    pub fn plan(list: &'a List, visible: Views, target: &'a Target, is_eager: bool) -> Plan {
        let groups: ArrayVec<Ops, MOST_OPS> = groups(list, visible).collect();
        let order = groups.iter().flat_map(|&group| members(group)).collect();
        let mut planner = Self { list, target, is_eager, order, links: ArrayVec::new() };
        planner.link(visible);
        let (mut passes, mut start) = (ArrayVec::new(), 0);
        for group in groups {
            let end = start + group.count_ones() as usize;
            planner.cut(start..end, &mut passes);
            start = end;
        }
        Plan { order: planner.order, passes }
    }

    fn op(&self, at: usize) -> &'a Op {
        &self.list.ops[self.order[at]]
    }

    fn link(&mut self, visible: Views) {
        let (views, count) = (&self.list.views, self.order.len());
        self.links.extend((0..count).map(|_| Links::default()));
        for at in 0..count {
            let op = self.op(at);
            for read in members(op.reads) {
                let wrote = |&earlier: &usize| views[read].aliases >> self.op(earlier).out & 1 == 1;
                let writer = (0..at).rfind(wrote);
                self.links[at].reads.push((read, writer));
            }
            let rewrite = (at + 1..count).find(|&later| self.op(later).out == op.out);
            if rewrite.is_some() || visible >> op.out & 1 == 0 {
                let reads_it = |&later: &usize| self.op(later).reads & views[op.out].aliases != 0;
                let last = (at + 1..rewrite.map_or(count, |later| later + 1)).rfind(reads_it);
                self.links[last.unwrap_or(at)].ends |= 1 << at;
            }
        }
    }

    /// Adds the op at `at` to `run`, unless no launch could have them all.
    fn extend(&self, run: &mut Run, at: usize) -> Option<()> {
        let (op, Links { reads, ends }) = (self.op(at), &self.links[at]);
        for &(view, writer) in reads {
            match writer.filter(|&writer| writer >= run.first) {
                Some(writer) => (self.op(writer).out == view).then_some(())?,
                None => run.loads |= 1 << view,
            }
        }
        run.types &= op.fit.types;
        run.stores = (run.stores | 1 << at) & !ends;
        run.steps += op.fit.steps;
        run.constants += op.inputs.iter().filter(|x| matches!(x, Input::Number(_))).count();
        let fits = (run.loads.count_ones() as usize) < OPERANDS && run.steps < STEPS;
        (run.types != 0 && fits).then_some(())
    }

    /// The launch of `run` with its cost, unless its stores forbid it.
    fn fuse(&self, run: &Run) -> Option<(Fusion, f64)> {
        let (views, costs) = (&self.list.views, &self.target.costs.fusion);
        let compute_type = TYPES[run.types.trailing_zeros() as usize];
        let (loads, stores) = (run.loads.count_ones() as usize, run.stores.count_ones() as usize);
        // A cast may need one more constant, and a constant a step before it is stored.
        let fits = loads + stores <= OPERANDS
            && run.steps + 2 * stores <= STEPS
            && run.constants < most_constants(compute_type);
        fits.then_some(())?;
        let written = members(run.stores).map(|at| self.op(at).out);
        let operands = written.clone().fold(run.loads, |all, view| all | 1 << view);
        written.clone().all(|view| views[view].clashes & operands == 0).then_some(())?;

        let count = self.list.count(self.op(run.first));
        let instruction = costs.instruction_share * (count * compute_type.size()) as f64;
        let tile = tile(compute_type, self.target.kernel_variant);
        let moving = |view: usize| {
            let View { dtype, bytes, rows, has_dense_rows, .. } = views[view];
            let is_in_place = self.target.is_cpu()
                && (dtype, dtype.parts(), has_dense_rows) == (compute_type, 1, true)
                && (rows == 1 || is_cut_by_rows(count / rows, tile));
            let copy = if is_in_place { 0.0 } else { instruction * costs.copy_instructions };
            bytes as f64 + costs.row_bytes * rows as f64 + copy
        };
        let traffic: f64 = members(run.loads).chain(written).map(moving).sum();
        let work = traffic + instruction * run.steps as f64;
        let cost = self.launch_cost() + if self.is_eager { 0.0 } else { work };
        Some((Fusion { compute_type, loads: run.loads, stores: run.stores }, cost))
    }

    fn launch_cost(&self) -> f64 {
        self.target.costs.fusion.launch_bytes * self.target.compute_units as f64
    }

    /// The cost of the op at `at` in its own kernel.
    fn alone(&self, at: usize) -> f64 {
        let (op, views) = (self.op(at), &self.list.views);
        let traffic: usize = members(op.reads).chain([op.out]).map(|view| views[view].bytes).sum();
        self.launch_cost() + traffic as f64
    }

    /// Adds the cheapest passes for `group`, whose ops have one shape.
    fn cut(&self, group: Range<usize>, passes: &mut ArrayVec<Pass, MOST_OPS>) {
        // From each op to the end of the group, the least cost and the first pass on that way.
        let mut best = [(0.0, 0, None); MOST_OPS + 1];
        for first in group.clone().rev() {
            let has_own_kernel = self.op(first).signature.has_own_kernel();
            let alone = if has_own_kernel { self.alone(first) } else { f64::INFINITY };
            best[first] = (alone + best[first + 1].0, first + 1, None);
            let mut run = Run { first, types: !0, loads: 0, stores: 0, steps: 0, constants: 0 };
            for last in first..group.end {
                if self.extend(&mut run, last).is_none() {
                    break;
                }
                let is_candidate = last > first || !has_own_kernel;
                if let Some((fusion, cost)) = is_candidate.then(|| self.fuse(&run)).flatten()
                    && cost + best[last + 1].0 < best[first].0
                {
                    best[first] = (cost + best[last + 1].0, last + 1, Some(fusion));
                }
            }
        }
        let mut first = group.start;
        while first < group.end {
            let (_, end, fused) = best[first];
            passes.push(Pass { ops: first..end, fused });
            first = end;
        }
    }
}

impl Fusion {
    /// The launch of the op at `at` alone, if it has no kernel of its own.
    pub fn of_one(op: &Op, at: usize) -> Option<Self> {
        let compute_type = *TYPES.get(op.fit.types.trailing_zeros() as usize)?;
        let fusion = Self { compute_type, loads: op.reads, stores: 1 << at };
        (!op.signature.has_own_kernel()).then_some(fusion)
    }
}
