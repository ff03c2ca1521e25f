//! matmul, vecdot and tensordot: their rules for shapes.

use super::{Call, MatmulOptions};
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

/// A tensordot as a product of two matrices.
struct Flattened {
    matrices: [Tensor; 2],
    /// The shape of the tensordot.
    shape: Shape,
}

impl Flattened {
    fn call<'a>(&'a self, options: &'a MatmulOptions) -> Result<Call<'a>> {
        Ok(Call { op: "tensordot", ..matmul_call(&self.matrices[0], &self.matrices[1], options)? })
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
        let flat = self.flatten(a, b, axes)?;
        let layout = Layout::row_major(&flat.shape)?;
        Ok(self.product(&flat.call(options)?)?.with_layout(layout))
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
        let flat = self.flatten(a, b, axes)?;
        let call = flat.call(options)?;
        self.check_output(call.op, out, &flat.shape, self.product_types(&call)?.1)?;
        let matrix = self.as_matrix(out, [call.shape[0], call.shape[1]])?;
        self.product_into(&call, &matrix)?;
        if matrix.may_overlap(out) {
            return Ok(());
        }
        self.convert(&matrix.with_layout(Layout::row_major(&flat.shape)?), out)
    }

    /// A view of `x` in this shape if there is one, or else a copy.
    fn as_matrix(&self, x: &Tensor, shape: [usize; 2]) -> Result<Tensor> {
        match x.layout.reshaped(&shape) {
            Some(layout) => Ok(x.with_layout(layout)),
            None => Ok(self.copy(x)?.with_layout(Layout::row_major(&shape)?)),
        }
    }

    fn flatten(&self, a: &Tensor, b: &Tensor, axes: [&[isize]; 2]) -> Result<Flattened> {
        self.check_owns("a", a)?;
        self.check_owns("b", b)?;
        let with_summed_last = |x: &Tensor, axes: &[isize]| {
            let summed = AxisSet::new(Some(axes), x.ndim())?;
            let kept = (0..x.ndim()).filter(|&d| !summed.contains(d)).map(|d| d as isize);
            x.permute(&kept.chain(axes.iter().copied()).collect::<Vec<_>>())
        };
        let (x, y) = (with_summed_last(a, axes[0])?, with_summed_last(b, axes[1])?);
        let (x_kept, x_summed) = x.shape().split_at(x.ndim() - axes[0].len());
        let (y_kept, y_summed) = y.shape().split_at(y.ndim() - axes[1].len());
        ensure!(
            x_summed == y_summed,
            Shape,
            "tensordot cannot multiply the shapes {} and {}: the axes {} and {} differ in size",
            tuple(a.shape()),
            tuple(b.shape()),
            tuple(axes[0]),
            tuple(axes[1])
        );
        let shape = checked_shape(&[x_kept, y_kept].concat())?;
        let [m, n, k] = [x_kept, y_kept, x_summed].map(|sizes| sizes.iter().product());
        let matrices =
            [self.as_matrix(&x, [m, k])?, self.as_matrix(&y, [n, k])?.matrix_transpose()?];
        Ok(Flattened { matrices, shape })
    }
}
