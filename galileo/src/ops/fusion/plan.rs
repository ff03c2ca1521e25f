//! Cuts an expression into passes: fused stages, and ops that run as they would on their own.

use galileo_kernels::families::fusion::{STEPS, TYPES};
use galileo_kernels::{DType, Features, Target};

use super::geometry::Geometry;
use super::lowering::lower;
use super::stage::Stage;
use super::typing::{Value, Work};
use crate::Operand;
use crate::tensor::{Layout, Shape};

/// Up to this many elements, another launch costs more than slow loads or than computing a
/// broadcast value again for each element.
pub(super) const SMALL: usize = 1 << 16;

#[derive(Debug)]
pub(super) enum Pass {
    Fused(Box<Stage>),
    Alone(usize),
}

#[derive(Debug)]
pub(super) struct Plan {
    pub values: Vec<Value>,
    pub outputs: Vec<usize>,
    pub passes: Vec<Pass>,
    /// For each value, the last pass that reads it from memory.
    pub last_reads: Vec<Option<usize>>,
}

/// Values that could share a stage, if its limits allowed.
struct Group {
    /// How many groups must follow it, one after another.
    depth: usize,
    shape: Shape,
    /// Bit i is set if the kernel of `TYPES[i]` can make all its members.
    compute_types: u16,
    /// The elements in each result of its folds.
    folded: Option<usize>,
    members: Vec<usize>,
}

pub(super) struct Planner {
    pub values: Vec<Value>,
    pub outputs: Vec<usize>,
    pub consumers: Vec<Vec<usize>>,
    /// Where each value lies, once it is in memory.
    pub layouts: Vec<Option<Layout>>,
    pub target: Target,
}

fn count(shape: &[usize]) -> usize {
    shape.iter().product()
}

impl Planner {
    pub fn new(
        (values, outputs): (Vec<Value>, Vec<usize>),
        arguments: &[Operand],
        target: Target,
    ) -> Self {
        let mut consumers = vec![Vec::new(); values.len()];
        for (index, value) in values.iter().enumerate() {
            value.operands.iter().for_each(|&operand| consumers[operand].push(index));
        }
        let layouts =
            values.iter().map(|value| Some(value.work.given(arguments)?.layout)).collect();
        Self { values, outputs, consumers, layouts, target }
    }

    /// Whether a stage would read one of these operands much more slowly than an op's own kernel,
    /// which takes transposed operands and short rows in tiles.
    pub fn reads_badly(&self, operands: &[usize], shape: &[usize]) -> bool {
        let layouts = operands.iter().filter_map(|&operand| self.layouts[operand].as_ref());
        let is_bad = |layout| Geometry::new(shape, &[layout]).is_none_or(|own| own.is_awkward());
        count(shape) > SMALL && layouts.into_iter().any(is_bad)
    }

    /// Whether `member` must go to memory, when `members` are made together.
    pub fn is_needed_after(&self, members: &[usize], member: usize) -> bool {
        self.outputs.contains(&member)
            || self.consumers[member].iter().any(|user| !members.contains(user))
    }

    /// The group of `index` alone.
    fn alone(&self, index: usize) -> Group {
        let Value { work, operands, shape, .. } = &self.values[index];
        let (shape, folded) = match work {
            Work::Reduce(.., folded) => (&self.values[operands[0]].shape, *folded),
            _ => (shape, None),
        };
        let is_fusable = count(shape) > 0 && !self.reads_badly(operands, shape);
        let can_make = |compute_type: DType| {
            is_fusable
                && (self.target.has(Features::FP64) || !compute_type.needs_fp64())
                && lower(&self.values, index, compute_type).is_some()
        };
        let compute_types =
            (0..).zip(TYPES).map(|(bit, compute_type)| u16::from(can_make(compute_type)) << bit);
        let (shape, compute_types) = (shape.clone(), compute_types.sum());
        Group { depth: 0, shape, compute_types, folded, members: vec![index] }
    }

    /// Each value that is not `made` yet goes to the latest group that can take it, so that little
    /// is kept in memory.
    fn groups(&self, made: &[usize]) -> Vec<Group> {
        let (mut groups, mut homes) = (Vec::<Group>::new(), vec![0; self.values.len()]);
        let is_left = |index: &usize| self.values[*index].is_computed() && !made.contains(index);
        for index in (0..self.values.len()).rev().filter(is_left) {
            let mut own = self.alone(index);
            let users = || self.consumers[index].iter().map(|&consumer| homes[consumer]);
            let suits = |group: &Group| {
                group.compute_types & own.compute_types != 0
                    && own.folded.zip(group.folded).is_none_or(|(a, b)| a == b)
            };
            let is_cast = matches!(self.values[index].work, Work::Cast);
            let is_cheap = |repeated_to: &[usize]| is_cast || count(repeated_to) <= SMALL;
            let first = users().max_by_key(|&user| groups[user].depth);
            let joined = first.filter(|&first| {
                let group = &groups[first];
                let is_private =
                    users().all(|user| user == first) && !self.outputs.contains(&index);
                own.folded.is_none()
                    && users().all(|user| user == first || groups[user].depth < group.depth)
                    && suits(group)
                    && (group.shape == own.shape || (is_private && is_cheap(&group.shape)))
            });
            let depth = first.map_or(0, |first| groups[first].depth + 1);
            let is_sibling = |g: &Group| g.depth == depth && g.shape == own.shape && suits(g);
            match joined.or_else(|| groups.iter().position(is_sibling)) {
                Some(home) => {
                    homes[index] = home;
                    let group = &mut groups[home];
                    group.compute_types &= own.compute_types;
                    group.folded = group.folded.or(own.folded);
                    group.members.push(index);
                }
                None => {
                    (homes[index], own.depth) = (groups.len(), depth);
                    groups.push(own);
                }
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.depth));
        groups
    }

    /// The longest stage that starts `members`, else the first on its own, with how many it takes.
    fn next_pass(&self, group: &Group, members: &[usize]) -> (Pass, usize) {
        let stage = |length: usize| {
            let compute_type = *TYPES.get(group.compute_types.trailing_zeros() as usize)?;
            let stage = Stage::new(self, compute_type, &group.shape, &members[..length])?;
            Some((Pass::Fused(Box::new(stage)), length))
        };
        (2..=members.len().min(STEPS)).rev().find_map(stage).unwrap_or((Pass::Alone(members[0]), 1))
    }

    /// Notes what `pass` reads, and what it leaves in memory.
    fn add(&mut self, pass: Pass, passes: &mut Vec<Pass>, last_reads: &mut [Option<usize>]) {
        let (reads, made): (Vec<_>, Vec<_>) = match &pass {
            Pass::Fused(stage) => (stage.inputs.clone(), stage.made(&self.values).collect()),
            &Pass::Alone(index) => {
                let value = &self.values[index];
                (value.operands.to_vec(), vec![(index, value.shape.clone())])
            }
        };
        reads.into_iter().for_each(|read| last_reads[read] = Some(passes.len()));
        for (index, shape) in made {
            self.layouts[index] = Layout::row_major(&shape).ok();
        }
        passes.push(pass);
    }

    pub fn plan(mut self) -> Plan {
        let (mut passes, mut last_reads) = (Vec::new(), vec![None; self.values.len()]);
        let mut made = Vec::new();
        if let Some((stage, members)) = self.row_stage() {
            self.add(Pass::Fused(Box::new(stage)), &mut passes, &mut last_reads);
            made = members;
        }
        for mut group in self.groups(&made) {
            group.members.reverse();
            let mut members = &group.members[..];
            while !members.is_empty() {
                let (pass, taken) = self.next_pass(&group, members);
                self.add(pass, &mut passes, &mut last_reads);
                members = &members[taken..];
            }
        }
        Plan { values: self.values, outputs: self.outputs, passes, last_reads }
    }
}
