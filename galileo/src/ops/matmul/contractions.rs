//! matmul, vecdot and tensordot: their rules for shapes.

use super::{Call, MatmulOptions, pieces};
use crate::error::{ensure, error};
use crate::tensor::{AxisSet, Layout, Shape, axis_index, broadcast_shapes, checked_shape, tuple};
use crate::{Error, Queue, Result, Tensor};

fn mismatch(op: &str, a: &Tensor, b: &Tensor, why: &str) -> Error {
    let (a, b) = (tuple(a.shape()), tuple(b.shape()));
    error!(Shape, "{op} cannot multiply the shapes {a} and {b}: {why}")
}

fn matmul_call<'a>(a: &'a Tensor, b: &'a Tensor, options: &'a MatmulOptions) -> Result<Call<'a>> {
    let refusal = |why| mismatch("matmul", a, b, why);
    let (a_batch, a_matrix) = a.shape().split_at(a.ndim().saturating_sub(2));
    let (b_batch, b_matrix) = b.shape().split_at(b.ndim().saturating_sub(2));
    let ([m @ .., a_depth], [b_depth, n @ ..]) = (a_matrix, b_matrix) else {
        return Err(refusal("each needs at least one dimension"));
    };
    if a_depth != b_depth {
        return Err(refusal("the inner sizes differ"));
    }
    let mut shape = broadcast_shapes(a_batch, b_batch)
        .ok_or_else(|| refusal("the batch dimensions do not broadcast"))?;
    shape.extend(m.iter().chain(n).copied());
    let has_axes = [!m.is_empty(), !n.is_empty()];
    Ok(Call { op: "matmul", inputs: [a, b], options, shape, has_axes, is_vecdot: false })
}

/// The inputs with `axis` last, and the shape that their other axes broadcast to.
fn as_vectors(a: &Tensor, b: &Tensor, axis: isize) -> Result<([Tensor; 2], Shape)> {
    let moved = |x: &Tensor| Ok(x.with_layout(x.layout.with_last(axis_index(axis, x.ndim())?)));
    let [x, y]: [Result<Tensor>; 2] = [a, b].map(moved);
    let (x, y) = (x?, y?);
    let ([x_batch @ .., x_depth], [y_batch @ .., y_depth]) = (x.shape(), y.shape()) else {
        unreachable!("each has the axis");
    };
    if x_depth != y_depth {
        return Err(mismatch("vecdot", a, b, &format!("their sizes along axis {axis} differ")));
    }
    let shape = broadcast_shapes(x_batch, y_batch)
        .ok_or_else(|| mismatch("vecdot", a, b, "the other dimensions do not broadcast"))?;
    Ok(([x, y], shape))
}

fn vecdot_call<'a>(vectors: &'a [Tensor; 2], shape: Shape, options: &'a MatmulOptions) -> Call<'a> {
    let inputs = vectors.each_ref();
    Call { op: "vecdot", inputs, options, shape, has_axes: [false; 2], is_vecdot: true }
}

/// A tensordot whose shapes have been checked.
#[derive(Clone)]
struct Contraction {
    /// The inputs, with the axes that are summed last.
    inputs: [Tensor; 2],
    /// How many axes that is.
    summed: usize,
}

impl Contraction {
    fn new(a: &Tensor, b: &Tensor, axes: [&[isize]; 2]) -> Result<Self> {
        let with_summed_last = |x: &Tensor, axes: &[isize]| {
            let summed = AxisSet::new(Some(axes), x.ndim())?;
            let kept = (0..x.ndim()).filter(|&d| !summed.contains(d)).map(|d| d as isize);
            x.permute(&kept.chain(axes.iter().copied()).collect::<Vec<_>>())
        };
        let (x, y) = (with_summed_last(a, axes[0])?, with_summed_last(b, axes[1])?);
        ensure!(
            x.shape()[x.ndim() - axes[0].len()..] == y.shape()[y.ndim() - axes[1].len()..],
            Shape,
            "tensordot cannot multiply the shapes {} and {}: the axes {} and {} differ in size",
            tuple(a.shape()),
            tuple(b.shape()),
            tuple(axes[0]),
            tuple(axes[1])
        );
        Ok(Self { inputs: [x, y], summed: axes[0].len() })
    }

    /// The sizes of the axes of input `i` that the result has.
    fn kept(&self, i: usize) -> &[usize] {
        &self.inputs[i].shape()[..self.inputs[i].ndim() - self.summed]
    }

    /// Input `i` as a matrix whose rows are summed.
    fn matrix_shape(&self, i: usize) -> [usize; 2] {
        let (kept, summed) = self.inputs[i].shape().split_at(self.kept(i).len());
        [kept, summed].map(|sizes| sizes.iter().product())
    }

    /// A call with its types and its shape, which only serves to check them.
    fn outline<'a>(&'a self, options: &'a MatmulOptions) -> Result<Call<'a>> {
        let (inputs, shape) = (self.inputs.each_ref(), [self.kept(0), self.kept(1)].concat());
        let shape = checked_shape(&shape)?;
        Ok(Call { op: "tensordot", inputs, options, shape, has_axes: [true; 2], is_vecdot: false })
    }
}

impl Queue {
    /// The matrix product of `a` and `b`, with NumPy's rules for vectors, batches and promotion.
    /// Any strides work, so transposed views need no copy by the caller.
    pub fn matmul(&self, a: &Tensor, b: &Tensor, options: &MatmulOptions) -> Result<Tensor> {
        self.product(&matmul_call(a, b, options)?)
    }

    /// As [`Queue::matmul`], into `out`. That needs the result's shape and a type of the same kind
    /// or a higher one, and may overlap the inputs. If it is wider than inputs of 16-bit floats or
    /// i8, it gets their sums before they are narrowed.
    pub fn matmul_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.product_into(&matmul_call(a, b, options)?, out)
    }

    /// The sums of `conj(a) * b` along `axis` of each. Their other axes broadcast.
    pub fn vecdot(
        &self,
        a: &Tensor,
        b: &Tensor,
        axis: isize,
        options: &MatmulOptions,
    ) -> Result<Tensor> {
        let (vectors, shape) = as_vectors(a, b, axis)?;
        self.product(&vecdot_call(&vectors, shape, options))
    }

    /// As [`Queue::vecdot`], into `out`, for which [`Queue::matmul_into`] has the rules.
    pub fn vecdot_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        axis: isize,
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        let (vectors, shape) = as_vectors(a, b, axis)?;
        self.product_into(&vecdot_call(&vectors, shape, options), out)
    }

    /// The sums of `a * b` over each of `axes[0]` of `a` with the same entry of `axes[1]` of `b`.
    /// The result has the other axes of `a`, then those of `b`.
    pub fn tensordot(
        &self,
        a: &Tensor,
        b: &Tensor,
        axes: [&[isize]; 2],
        options: &MatmulOptions,
    ) -> Result<Tensor> {
        let contraction = Contraction::new(a, b, axes)?;
        let out = self.new_product(&contraction.outline(options)?)?;
        self.contract(contraction, options, &out)?;
        Ok(out)
    }

    /// As [`Queue::tensordot`], into `out`, for which [`Queue::matmul_into`] has the rules.
    pub fn tensordot_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        axes: [&[isize]; 2],
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        let contraction = Contraction::new(a, b, axes)?;
        let call = contraction.outline(options)?;
        self.check_output(call.op, out, &call.shape, self.product_types(&call)?.1)?;
        self.contract(contraction, options, out)
    }

    fn contract(
        &self,
        mut whole: Contraction,
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        // One piece must not overwrite the inputs of the next.
        for x in whole.inputs.iter_mut().filter(|x| x.may_overlap(out)) {
            *x = x.map_covered(|x| self.copy(x))?;
        }
        let limits = whole.inputs.each_ref().map(|x| pieces::copy_limit(x, out.count()));
        self.contract_in_pieces(&whole, limits, options, out)
    }

    /// The copy that makes an input a matrix is held to its entry of `limits`, or to one row.
    fn contract_in_pieces(
        &self,
        whole: &Contraction,
        limits: [usize; 2],
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        for (i, x) in whole.inputs.iter().enumerate() {
            if x.count() > limits[i]
                && x.layout.reshaped(&whole.matrix_shape(i)).is_none()
                && let Some(d) = whole.kept(i).iter().position(|&size| size > 1)
            {
                let mut cuts = pieces::cut(x.shape()[d], x.count(), limits[i]);
                return cuts.try_for_each(|(start, length)| {
                    let mut piece = whole.clone();
                    piece.inputs[i] = x.narrow(d, start, length);
                    let out = out.narrow(i * whole.kept(0).len() + d, start, length);
                    self.contract_in_pieces(&piece, limits, options, &out)
                });
            }
        }
        let [a, b] = [0, 1].map(|i| self.as_matrix(&whole.inputs[i], whole.matrix_shape(i)));
        let (a, b) = (a?, b?.matrix_transpose()?);
        let call = Call { op: "tensordot", ..matmul_call(&a, &b, options)? };
        let matrix = self.as_matrix(out, [call.shape[0], call.shape[1]])?;
        self.product_into(&call, &matrix)?;
        if matrix.may_overlap(out) {
            return Ok(());
        }
        self.convert(&matrix.with_layout(Layout::row_major(out.shape())?), out)
    }

    /// A view of `x` in this shape if there is one, or else a copy.
    fn as_matrix(&self, x: &Tensor, shape: [usize; 2]) -> Result<Tensor> {
        match x.layout.reshaped(&shape) {
            Some(layout) => Ok(x.with_layout(layout)),
            None => Ok(self.copy(x)?.with_layout(Layout::row_major(&shape)?)),
        }
    }
}
