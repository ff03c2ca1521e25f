//! Turns the choice of a kernel into a product's launches: the copies of its inputs, the product
//! itself, and the sum of K's slices.

use arrayvec::ArrayVec;
use galileo_kernels::families::Number;
use galileo_kernels::families::elementwise::{Function, copied_as};
use galileo_kernels::families::matmul::{
    Method, Product, SQUARE, SQUARE_GROUP, Strides, Variant, sum_type,
};
use galileo_kernels::{DType, Kernel, Target, UnaryOp};

use super::super::problem::{C, INPUTS, Problem};
use super::super::{Factors, unit};
use super::Choice;
use super::packing::{Form, Pack};
use crate::Result;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};
use crate::tensor::{Layout, MapPlan, Source, View};

/// The two tensor maps that each group of a wgmma kernel writes for itself.
const MAP_BYTES: usize = 256;

/// A copy of each input, the sums of the slices, and the tensor maps.
type Scratch = ArrayVec<usize, 4>;

/// The launches of a batch of products. Its operands are C, A and B, as the caller gave them.
pub(in super::super) struct ProductPlan {
    /// What fills the scratch that `last` reads.
    earlier: Vec<Step>,
    /// The only launch that writes C.
    last: MatmulLaunch,
    scratch: Scratch,
}

enum Step {
    Elementwise(MapPlan),
    Matmul(MatmulLaunch),
}

struct MatmulLaunch {
    kernel: Kernel,
    grid: Grid,
    /// Its own C, A and B.
    matrices: [Slot; 3],
    product: Product,
    tensor_maps: Option<Slot>,
}

impl MatmulLaunch {
    fn visit(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let [c, a, b] = self.matrices;
        let arguments = [
            Argument::Write(c),
            Argument::Read(a),
            Argument::Read(b),
            Argument::value(&self.product),
            self.tensor_maps.map_or(Argument::Unused, Argument::Write),
        ];
        let arguments = &arguments[..4 + usize::from(self.tensor_maps.is_some())];
        visit(Launch { kernel: self.kernel, grid: self.grid, arguments })
    }
}

impl Plan for ProductPlan {
    fn scratch(&self) -> &[usize] {
        &self.scratch
    }

    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        for step in &self.earlier {
            match step {
                Step::Elementwise(plan) => plan.for_each_launch(visit),
                Step::Matmul(launch) => launch.visit(visit),
            }?;
        }
        self.last.visit(visit)
    }
}

impl ProductPlan {
    /// Follows `choice`, which was made for `problem`, to a C of type `written`. It leaves `problem`
    /// as the kernel sees it.
    #[inline]
    pub fn new(
        problem: &mut Problem,
        choice: &Choice,
        (alpha, beta): Factors,
        written: DType,
        target: &Target,
    ) -> Self {
        let mut builder =
            Builder { dtype: problem.dtype, target, steps: Vec::new(), scratch: Scratch::new() };
        let mut inputs = INPUTS.map(Slot::Operand);
        if problem.is_transposed {
            inputs.reverse();
        }
        for (i, form) in choice.forms.into_iter().enumerate() {
            if let Some(form) = form {
                inputs[i] = builder.pack(inputs[i], form, problem.pack(i, form), choice.variant);
            }
        }
        let mut slice = choice.slice;
        if choice.forms[0] == Some(Form::SplitTf32) {
            (problem.k, slice) = (2 * problem.k.next_multiple_of(16), 2 * slice);
        }

        let mut last = if problem.slices(slice) == 1 {
            let matrices = [Slot::Operand(C), inputs[0], inputs[1]];
            builder.launch(choice.variant, choice.grid, matrices, problem.argument(choice.block))
        } else {
            builder.split_k(problem, choice, slice, inputs)
        };
        last.product.alpha = alpha;
        last.product.beta = beta.unwrap_or_default();
        last.product.reads_c = beta.is_some().into();
        last.product.is_wide = (written.size() > problem.dtype.size()).into();
        Self { earlier: builder.steps, last, scratch: builder.scratch }
    }
}

/// Operand `i` of a copy, with the matrices' axes `strides`.
fn layout_of(copy: &Problem, i: usize, strides: Strides) -> Layout {
    let batch = copy.batch.iter().map(|dim| (dim.size as usize, dim.stride[i] as isize));
    let matrix =
        [(copy.widths[0], strides.row_stride as isize), (copy.k, strides.column_stride as isize)];
    let axes = || batch.clone().chain(matrix).filter(|axis| axis.0 > 1);
    Layout {
        shape: axes().map(|axis| axis.0).collect(),
        strides: axes().map(|axis| axis.1).collect(),
        offset: strides.offset as usize,
    }
}

/// Collects the steps before the last launch, and the scratch.
struct Builder<'a> {
    dtype: DType,
    target: &'a Target,
    steps: Vec<Step>,
    scratch: Scratch,
}

impl Builder<'_> {
    fn reserve(&mut self, bytes: usize) -> Slot {
        self.scratch.push(bytes);
        Slot::Scratch(self.scratch.len() - 1)
    }

    #[inline]
    fn launch(
        &mut self,
        variant: Variant,
        grid: Grid,
        matrices: [Slot; 3],
        product: Product,
    ) -> MatmulLaunch {
        let has_maps = matches!(variant.method, Method::Wgmma(_));
        let tensor_maps = has_maps.then(|| self.reserve(grid.groups * MAP_BYTES));
        let kernel = Kernel::Matmul(variant, self.dtype);
        MatmulLaunch { kernel, grid, matrices, product, tensor_maps }
    }

    fn map(&mut self, function: Function, from: Source, slot: Slot, layout: &Layout) {
        let to = View { slot, dtype: self.dtype, layout };
        let dtype = if function == Function::Copy { copied_as(self.dtype) } else { self.dtype };
        self.steps.push(Step::Elementwise(MapPlan::new(function, dtype, [from], to, self.target)));
    }

    /// Copies `input` to new scratch in `form`, for the kernel `reader`.
    fn pack(&mut self, input: Slot, form: Form, pack: Pack, reader: Variant) -> Slot {
        let Pack { copy, elements } = pack;
        let packed = self.reserve(elements.saturating_mul(self.dtype.size()));
        if form == Form::SplitTf32 {
            let grid = Grid::new(copy.blocks([SQUARE; 2]), SQUARE_GROUP);
            let (matrices, product) = ([packed, input, input], copy.argument([SQUARE; 2]));
            let launch = self.launch(Method::SplitTf32.into(), grid, matrices, product);
            self.steps.push(Step::Matmul(launch));
            return packed;
        }
        let layout = &layout_of(&copy, INPUTS[0], copy.inputs[0]);
        let from = Source::View(View { slot: input, dtype: self.dtype, layout });
        let function =
            if copy.conjugates[0] { Function::Unary(UnaryOp::Conj) } else { Function::Copy };
        self.map(function, from, packed, &layout_of(&copy, C, copy.c));
        if matches!(reader.method, Method::Tiled(_)) {
            self.clear_row_ends(packed, copy);
        }
        packed
    }

    /// The tiled kernel reads the last 16 bytes of each packed row whole.
    fn clear_row_ends(&mut self, packed: Slot, mut copy: Problem) {
        let width = copy.widths[0];
        copy.widths[0] = width.next_multiple_of(16 / self.dtype.size()) - width;
        if copy.widths[0] > 0 {
            let ends = layout_of(&copy, C, Strides { offset: width as i64, ..copy.c });
            self.map(Function::Copy, Source::Scalar(Number::default()), packed, &ends);
        }
    }

    /// Has each slice of K write its own dense copy of C. The launch that it returns adds them up,
    /// reading each copy as a step of A.
    fn split_k(
        &mut self,
        problem: &Problem,
        choice: &Choice,
        slice: usize,
        [a, b]: [Slot; 2],
    ) -> MatmulLaunch {
        let ([m, n], count) = (problem.widths, problem.blocks([1, 1]));
        let (slices, sum_type) = (problem.slices(slice), sum_type(self.dtype));
        let sums = self.reserve(slices * count * sum_type.size());
        let dense = Strides { offset: 0, row_stride: n as i64, column_stride: 1 };
        let mut sliced = Problem { c: dense, ..problem.clone() };
        let mut combined = Problem {
            k: slices,
            inputs: [Strides { column_stride: count as i64, ..dense }; 2],
            conjugates: [false; 2],
            ..problem.clone()
        };
        let mut stride = (m * n) as i64;
        for (written, read) in sliced.batch.iter_mut().zip(&mut combined.batch) {
            (written.stride[C], read.stride[INPUTS[0]]) = (stride, stride);
            stride *= written.size;
        }
        let product = Product {
            alpha: unit(sum_type),
            is_wide: 1,
            slices: slices as i64,
            slice: slice as i64,
            slice_stride: count as i64,
            ..sliced.argument(choice.block)
        };
        let launch = self.launch(choice.variant, choice.grid, [sums, a, b], product);
        self.steps.push(Step::Matmul(launch));

        let Choice { variant, block, grid, .. } = Choice::combining(&combined, self.target);
        self.launch(variant, grid, [Slot::Operand(C), sums, sums], combined.argument(block))
    }
}
