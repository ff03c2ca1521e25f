//! Launches the kernels of a planned product.

use galileo_kernels::families::elementwise::Function;
use galileo_kernels::families::matmul::{
    Method, Precision, Product, SQUARE, SQUARE_GROUP, Strides, Variant, sum_type,
};
use galileo_kernels::{Kernel, UnaryOp};

use super::plan::{Form, Machine, Pack, Plan};
use super::problem::{C, INPUTS, Problem};
use super::{Factors, unit};
use crate::runtime::{Argument, Buffer, Grid};
use crate::tensor::{Input, Layout};
use crate::{Queue, Result, Tensor};

/// The two descriptions of the inputs that each group of a wgmma kernel writes for itself.
const MAP_BYTES: usize = 256;

/// Operand `i` of a copy, with the matrices' axes `strides`.
fn layout_of(copy: &Problem, i: usize, strides: Strides) -> Layout {
    let batch = copy.batch.iter().map(|dim| (dim.size as usize, dim.stride[i] as isize));
    let matrix = [(copy.widths[0], strides.across as isize), (copy.k, strides.along as isize)];
    let axes = || batch.clone().chain(matrix).filter(|axis| axis.0 > 1);
    Layout {
        shape: axes().map(|axis| axis.0).collect(),
        strides: axes().map(|axis| axis.1).collect(),
        offset: strides.offset as usize,
    }
}

impl Queue {
    pub(super) fn run_product(
        &self,
        mut problem: Problem,
        precision: Precision,
        mut inputs: [&Tensor; 2],
        (alpha, beta): Factors,
        out: &Tensor,
    ) -> Result<()> {
        let (mut plan, machine) = self.plan_product(&mut problem, precision);
        if problem.is_transposed {
            inputs.reverse();
        }
        let mut packed = [None, None];
        for (i, form) in plan.forms.into_iter().enumerate() {
            if let Some(form) = form {
                let pack = problem.pack(i, form);
                let workspace = packed[i].insert(self.pack(inputs[i], form, &pack)?);
                if matches!(plan.variant.method, Method::Tiled(_)) {
                    self.clear_row_ends(workspace, pack.copy)?;
                }
            }
        }
        let [a, b] = [0, 1].map(|i| &*packed[i].as_ref().unwrap_or(inputs[i]).buffer);
        if plan.forms[0] == Some(Form::Halves) {
            (problem.k, plan.slice) = (2 * problem.k.next_multiple_of(16), 2 * plan.slice);
        }

        let finishing = |product: Product| Product {
            alpha,
            beta: beta.unwrap_or_default(),
            reads_c: beta.is_some().into(),
            is_wide: (out.dtype().size() > problem.dtype.size()).into(),
            ..product
        };
        let slices = problem.slices(plan.slice);
        if slices == 1 {
            let product = finishing(problem.argument(plan.block));
            return self.launch_product(
                &problem,
                plan.variant,
                plan.grid,
                [&out.buffer, a, b],
                product,
            );
        }

        // Each slice writes its own dense copy of C, which the last kernel reads as a step of A.
        let ([m, n], count) = (problem.widths, problem.blocks([1, 1]));
        let sums = self.allocate(slices * count * sum_type(problem.dtype).size())?;
        let dense = Strides { offset: 0, across: n as i64, along: 1 };
        let mut sliced = Problem { c: dense, ..problem.clone() };
        let mut combined = Problem {
            k: slices,
            inputs: [Strides { along: count as i64, ..dense }; 2],
            conjugates: [false; 2],
            ..problem.clone()
        };
        let mut stride = (m * n) as i64;
        for (written, read) in sliced.batch.iter_mut().zip(&mut combined.batch) {
            (written.stride[C], read.stride[INPUTS[0]]) = (stride, stride);
            stride *= written.size;
        }
        let product = Product {
            alpha: unit(sum_type(problem.dtype)),
            is_wide: 1,
            slices: slices as i64,
            slice: plan.slice as i64,
            slice_stride: count as i64,
            ..sliced.argument(plan.block)
        };
        self.launch_product(&problem, plan.variant, plan.grid, [&sums, a, b], product)?;
        let Plan { variant, block, grid, .. } = Plan::combining(&combined, machine);
        let product = finishing(combined.argument(block));
        self.launch_product(&problem, variant, grid, [&out.buffer, &sums, &sums], product)
    }

    /// Whether the kernel that is chosen for `problem` reads a copy of input `i`.
    pub(super) fn copies_input(
        &self,
        mut problem: Problem,
        precision: Precision,
        i: usize,
    ) -> bool {
        let (plan, _) = self.plan_product(&mut problem, precision);
        plan.forms[i ^ usize::from(problem.is_transposed)].is_some()
    }

    /// Plans for Hopper's kernels unless the one that is chosen cannot be loaded.
    fn plan_product(&self, problem: &mut Problem, precision: Precision) -> (Plan, Machine) {
        let context = self.context();
        let mut machine = Machine {
            style: context.style(),
            cores: context.facts().compute_units,
            is_hopper: context.facts().compute_capability == Some((9, 0)),
            forced: context.forced_matmul(),
        };
        let mut plan = Plan::new(problem, precision, machine);
        if plan.variant.is_large(problem.dtype, machine.style) == Some(true)
            && !context.loads_natively(Kernel::Matmul(plan.variant, problem.dtype).program())
        {
            machine.is_hopper = false;
            plan = Plan::new(problem, precision, machine);
        }
        (plan, machine)
    }

    fn pack(&self, input: &Tensor, form: Form, Pack { copy, elements }: &Pack) -> Result<Tensor> {
        let packed = self.empty(input.dtype(), &[*elements])?;
        if form == Form::Halves {
            let grid = Grid { groups: copy.blocks([SQUARE; 2]), group_size: SQUARE_GROUP };
            let buffers = [&*packed.buffer, &input.buffer, &input.buffer];
            let product = copy.argument([SQUARE; 2]);
            self.launch_product(copy, Method::Halve.into(), grid, buffers, product)?;
            return Ok(packed);
        }
        let from = input.with_layout(layout_of(copy, INPUTS[0], copy.inputs[0]));
        let to = packed.with_layout(layout_of(copy, C, copy.c));
        if copy.conjugates[0] {
            self.map(Function::Unary(UnaryOp::Conj), copy.dtype, &[Input::Tensor(&from)], &to)?;
        } else {
            self.copy_apart(&from, &to)?;
        }
        Ok(packed)
    }

    /// The tiled kernel reads the last 16 bytes of each packed row whole.
    fn clear_row_ends(&self, packed: &Tensor, mut copy: Problem) -> Result<()> {
        let width = copy.widths[0];
        copy.widths[0] = width.next_multiple_of(16 / copy.dtype.size()) - width;
        if copy.widths[0] == 0 {
            return Ok(());
        }
        let ends = Strides { offset: width as i64, ..copy.c };
        self.fill(0, &packed.with_layout(layout_of(&copy, C, ends)))
    }

    fn launch_product(
        &self,
        problem: &Problem,
        variant: Variant,
        grid: Grid,
        [c, a, b]: [&Buffer; 3],
        product: Product,
    ) -> Result<()> {
        let has_maps = matches!(variant.method, Method::Wgmma(_));
        let maps = has_maps.then(|| self.allocate(grid.groups * MAP_BYTES)).transpose()?;
        let arguments: arrayvec::ArrayVec<_, 5> =
            [Argument::Write(c), Argument::Read(a), Argument::Read(b), Argument::value(&product)]
                .into_iter()
                .chain(maps.as_ref().map(Argument::Write))
                .collect();
        self.launch(Kernel::Matmul(variant, problem.dtype), grid, &arguments)
    }
}
