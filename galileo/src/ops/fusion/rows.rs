//! Plans one launch for reductions over the last axes whose results are used again on the same rows,
//! as in softmax. `fusion/cl/rows.cl` describes its program.

use arrayvec::ArrayVec;
use galileo_kernels::families::fusion::{FOLD_INDEX, ROW_TYPES, STEPS, Step, holds};
use galileo_kernels::{DType, Features};

use super::code::{Instruction, Source};
use super::lowering::{Lowered, lower};
use super::plan::{Planner, SMALL};
use super::stage::Stage;
use super::typing::Work;
use crate::tensor::{Shape, broadcast_shapes};

/// How such a launch has a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It does not: the value comes later.
    Later,
    Constant,
    /// For each element, loaded or computed.
    Element,
    /// Once for each row.
    Row,
}

/// The elements of a launch, and the kernel that it uses.
struct Rows<'a> {
    planner: &'a Planner,
    shape: &'a Shape,
    length: usize,
    compute_type: DType,
}

impl Planner {
    /// The stage of rows that can start the plan, with the values that it makes, if there is one.
    pub fn row_stage(&self) -> Option<(Stage, Vec<usize>)> {
        let mut tried = Vec::new();
        self.values.iter().find_map(|value| {
            let Work::Reduce(.., Some(length @ 2..)) = value.work else { return None };
            let shape = &self.values[value.operands[0]].shape;
            (!tried.contains(&(shape, length))).then(|| tried.push((shape, length)))?;
            let types = ROW_TYPES
                .into_iter()
                .filter(|dtype| self.target.has(Features::FP64) || !dtype.needs_fp64());
            let stage = |compute_type| Rows { planner: self, shape, length, compute_type }.stage();
            types.filter_map(stage).min_by_key(|(_, members)| std::cmp::Reverse(members.len()))
        })
    }
}

impl Rows<'_> {
    /// Whether broadcasting `shape` gives each row its own element.
    fn lines_up(&self, shape: &[usize]) -> bool {
        let mut sizes = shape.iter().rev();
        let mut inside = 1;
        let agrees = self.shape.iter().rev().all(|&size| {
            let wanted = if inside < self.length { 1 } else { size };
            inside *= size;
            sizes.next().copied().unwrap_or(1) == wanted
        });
        agrees && sizes.next().is_none()
    }

    /// The role that `index` can have, given those of the values before it.
    fn role(&self, index: usize, roles: &[Role]) -> Option<Role> {
        let (values, value) = (&self.planner.values, &self.planner.values[index]);
        let operands = || value.operands.iter().filter(|&&x| roles[x] != Role::Constant);
        let lowered = lower(values, index, self.compute_type)?;
        operands().all(|&x| roles[x] != Role::Later).then_some(())?;
        (!self.planner.reads_badly(&value.operands, self.shape)).then_some(())?;
        if let Lowered::Fold(flags) = lowered {
            let x = value.operands[0];
            let is_of_rows = matches!(value.work, Work::Reduce(.., n) if n == Some(self.length))
                && (roles[x], &values[x].shape) == (Role::Element, self.shape);
            let stays = flags & FOLD_INDEX == 0 && holds(self.compute_type, value.dtype);
            return (is_of_rows && stays).then_some(Role::Row);
        }
        if operands().all(|&x| roles[x] == Role::Row && values[x].shape == value.shape) {
            return Some(Role::Row);
        }
        let fits = broadcast_shapes(&value.shape, self.shape).as_ref() == Some(self.shape);
        let spreads = |&x: &usize| roles[x] != Role::Row || self.lines_up(&values[x].shape);
        (fits && operands().all(spreads)).then_some(Role::Element)
    }

    /// The role of each value, and the computed ones that have one.
    fn roles(&self) -> (Vec<Role>, Vec<usize>) {
        let (planner, mut left_out) = (self.planner, Vec::new());
        loop {
            let (mut roles, mut members) = (Vec::new(), Vec::new());
            for (index, value) in planner.values.iter().enumerate() {
                let is_open = members.len() < STEPS && !left_out.contains(&index);
                roles.push(match value.work {
                    Work::Constant(_) => Role::Constant,
                    Work::Input(_) | Work::Part(..) => Role::Element,
                    _ => is_open.then(|| self.role(index, &roles)).flatten().unwrap_or(Role::Later),
                });
                members
                    .extend((value.is_computed() && roles[index] != Role::Later).then_some(index));
            }
            // A value that is broadcast here cannot be stored from here.
            let is_stuck = |&&member: &&usize| {
                roles[member] == Role::Element
                    && planner.values[member].shape != *self.shape
                    && planner.is_needed_after(&members, member)
            };
            let known = left_out.len();
            left_out.extend(members.iter().filter(is_stuck));
            if left_out.len() == known {
                return (roles, members);
            }
        }
    }

    /// Whether its periods, each of which one group works through, keep the device busy.
    fn is_parallel(&self, stage: &Stage) -> bool {
        let (target, job) = (&self.planner.target, &stage.code.job);
        let (is_short, groups_per_unit) = match target.is_cpu() {
            true => (job.total as usize <= SMALL, 2),
            false => (job.pieces <= 4, 4),
        };
        let tiles = stage.code.tiles.saturating_mul(job.pieces as usize);
        (1..=i32::MAX as usize).contains(&tiles)
            && (is_short || stage.code.tiles >= groups_per_unit * target.compute_units)
    }

    fn stage(&self) -> Option<(Stage, Vec<usize>)> {
        let (planner, (roles, members)) = (self.planner, self.roles());
        let spreads = |&member: &usize| {
            let operands = &planner.values[member].operands;
            roles[member] == Role::Element && operands.iter().any(|&x| roles[x] == Role::Row)
        };
        members.iter().any(spreads).then_some(())?;
        let mut stage = Stage::empty(planner, self.compute_type, self.shape, &members)?;
        stage.code = stage.code.for_rows();
        self.is_parallel(&stage).then_some(())?;

        let known = vec![None; roles.len()];
        let (elements, rows) = (known.clone(), known);
        let mut program =
            Program { planner, roles, stage, code: Vec::new(), phase: 0, elements, rows };
        program.translate(&members)?;
        Some((program.stage.assembled(&program.code, planner)?, members))
    }
}

/// The instructions of a stage of rows, as they are put together.
struct Program<'a> {
    planner: &'a Planner,
    roles: Vec<Role>,
    stage: Stage,
    code: Vec<Instruction>,
    /// Where the last phase starts.
    phase: usize,
    /// The values that are at hand for each element, and those for each row.
    elements: Vec<Option<Source>>,
    rows: Vec<Option<Source>>,
}

impl Program<'_> {
    fn push(&mut self, step: Step, source: Option<Source>, fields: [u8; 2]) -> Source {
        let sources = source.into_iter().collect();
        self.code.push(Instruction { step, sources, fields: Some(fields) });
        Source::Tile(self.stage.inputs.len() + self.code.len() - 1)
    }

    /// Rows that fit a tile keep their elements from phase to phase. Others compute them again.
    fn start_phase(&mut self) {
        if self.stage.code.job.pieces > 1 || self.code.is_empty() {
            self.elements.fill(None);
            self.phase = self.code.len();
        }
        self.push(Step::Phase, None, [0, 0]);
    }

    /// The sources of `value`'s operands, which `find` gives unless they are constants.
    fn sources(
        &mut self,
        value: usize,
        find: fn(&mut Self, usize) -> Option<Source>,
    ) -> Option<ArrayVec<Source, 3>> {
        let values = &self.planner.values;
        let source = |&x: &usize| match values[x].work {
            Work::Constant(number) => Some(self.stage.constant(number, values[x].dtype)),
            _ => find(self, x),
        };
        values[value].operands.iter().map(source).collect()
    }

    fn lowered(&self, value: usize) -> Option<Lowered> {
        lower(&self.planner.values, value, self.stage.code.compute_type)
    }

    /// `value` for each element of this phase.
    fn element(&mut self, value: usize) -> Option<Source> {
        if self.elements[value].is_none() {
            let input = self.stage.inputs.iter().position(|&input| input == value);
            self.elements[value] = Some(if let Some(k) = input {
                self.code[self.phase].fields.as_mut()?[k / 6] |= 1 << (k % 6);
                Source::Tile(k)
            } else if self.roles[value] == Role::Row {
                self.push(Step::Spread, self.rows[value], [0, 0])
            } else {
                let sources = self.sources(value, Self::element)?;
                self.stage.compute(self.lowered(value)?, sources, &mut self.code)
            });
        }
        self.elements[value]
    }

    fn translate(&mut self, members: &[usize]) -> Option<()> {
        let planner = self.planner;
        let (of_rows, others): (Vec<usize>, Vec<_>) =
            members.iter().partition(|&&member| self.roles[member] == Role::Row);
        for member in of_rows {
            let lowered = self.lowered(member)?;
            let result = if let Lowered::Fold(flags) = lowered {
                self.start_phase();
                let x = self.element(planner.values[member].operands[0]);
                self.push(Step::FoldRows, Some(x?), [flags, 0])
            } else {
                let sources = self.sources(member, |program, x| program.rows[x])?;
                self.stage.compute(lowered, sources, &mut self.code)
            };
            self.rows[member] = Some(result);
            if planner.is_needed_after(members, member) {
                self.code.push(self.stage.exit(member, None, true, result));
            }
        }
        // These may overwrite the inputs, so they come last.
        let mut stored =
            others.into_iter().filter(|&x| planner.is_needed_after(members, x)).peekable();
        if stored.peek().is_some() {
            self.start_phase();
        }
        for member in stored {
            let result = self.element(member)?;
            self.code.push(self.stage.exit(member, None, false, result));
        }
        Some(())
    }
}
