//! A batch of matrix products, as the kernels see it.

use bytemuck::Zeroable;
use galileo_kernels::DType;
use galileo_kernels::families::matmul::{Product, Strides, kernel_type};

use crate::tensor::{Dims, Layout, merge_dims};

/// Where C, A and B are in the strides of a batch dimension.
pub(super) const C: usize = 0;
pub(super) const INPUTS: [usize; 2] = [1, 2];

/// A layout cut into its batch dimensions and the `(size, stride)` of its rows and columns.
pub(super) struct Matrices {
    batch: Layout,
    axes: [(usize, i64); 2],
}

impl Matrices {
    /// A vector lacks its rows or its columns, which then have size 1.
    pub fn of(layout: &Layout, has_rows: bool, has_columns: bool) -> Self {
        let mut batch = layout.clone();
        let mut take = |present: bool| {
            let dim = present.then(|| batch.shape.pop().zip(batch.strides.pop())).flatten();
            dim.map_or((1, 0), |(size, stride)| (size, stride as i64))
        };
        let columns = take(has_columns);
        let rows = take(has_rows);
        Self { batch, axes: [rows, columns] }
    }
}

/// Products of a `widths[0]` x `k` and a `k` x `widths[1]` matrix.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Problem {
    /// The kernels' type for the inputs.
    pub dtype: DType,
    pub widths: [usize; 2],
    pub k: usize,
    pub inputs: [Strides; 2],
    pub c: Strides,
    pub batch: Dims,
    pub conjugates: [bool; 2],
    /// Whether the inputs have changed places.
    pub is_transposed: bool,
}

impl Problem {
    /// C must not be empty.
    pub fn new(dtype: DType, a: Matrices, b: Matrices, c: Matrices, conjugates: [bool; 2]) -> Self {
        let [(m, a_row_stride), (k, a_column_stride)] = a.axes;
        let [(_, b_column_stride), (n, b_row_stride)] = b.axes;
        let [(_, c_row_stride), (_, c_column_stride)] = c.axes;
        let batches = [&c.batch, &a.batch, &b.batch];
        let mut offsets = batches.map(|batch| batch.offset as i64);
        let rank = c.batch.shape.len();
        let strides_of = |d| batches.map(|batch| batch.broadcast_stride(d, rank) as i64);
        let mut batch = merge_dims(&c.batch.shape, strides_of, &mut offsets);
        batch.retain(|dim| dim.size > 1);

        let strides = |i: usize, row_stride, column_stride| Strides {
            offset: offsets[i],
            row_stride,
            column_stride,
        };
        let mut problem = Self {
            dtype: kernel_type(dtype),
            widths: [m, n],
            k,
            inputs: [
                strides(1, a_row_stride, a_column_stride),
                strides(2, b_row_stride, b_column_stride),
            ],
            c: strides(C, c_row_stride, c_column_stride),
            batch,
            conjugates,
            is_transposed: false,
        };
        for _ in 0..2 {
            problem.fold_batch();
            problem.transpose();
        }
        // The stride of an axis of size 1 is free, and is made that of the far, aligned direction.
        for (input, width) in problem.inputs.iter_mut().zip(problem.widths) {
            let beyond = |size: usize, stride: i64| (size as i64 * stride.abs() / 128 + 1) * 128;
            if width == 1 {
                input.column_stride = if k == 1 { 1 } else { input.column_stride };
                input.row_stride = beyond(k.max(1), input.column_stride);
            } else if k == 1 {
                input.column_stride = beyond(width, input.row_stride);
            }
        }
        problem
    }

    /// `matrices` products of row-major inputs, of which B is transposed if it `is_k_major`.
    pub fn dense(dtype: DType, [matrices, m, n, k]: [usize; 4], is_k_major: bool) -> Self {
        let layout =
            |rows, columns| Layout::row_major(&[matrices, rows, columns]).expect("it is small");
        let b = if is_k_major { layout(n, k).with_last(1) } else { layout(k, n) };
        let [a, b, c] = [layout(m, k), b, layout(m, n)].map(|each| Matrices::of(&each, true, true));
        Self::new(dtype, a, b, c, [false; 2])
    }

    /// Makes the batch dimensions that share B part of M, where the strides allow it.
    fn fold_batch(&mut self) {
        let ([m, _], [a, _], c) = (&mut self.widths, &mut self.inputs, &mut self.c);
        self.batch.retain(|dim| {
            let [c_stride, a_stride, b_stride, _] = dim.stride;
            if *m == 1 && b_stride == 0 {
                (a.row_stride, c.row_stride) = (a_stride, c_stride);
            }
            let rows = *m as i64;
            let folds = dim.stride[..3] == [rows * c.row_stride, rows * a.row_stride, 0];
            *m *= if folds { dim.size as usize } else { 1 };
            !folds
        });
    }

    /// `C' = B' A'`
    pub fn transpose(&mut self) {
        self.widths.reverse();
        self.inputs.reverse();
        self.conjugates.reverse();
        (self.c.row_stride, self.c.column_stride) = (self.c.column_stride, self.c.row_stride);
        self.batch.iter_mut().for_each(|dim| dim.stride.swap(INPUTS[0], INPUTS[1]));
        self.is_transposed ^= true;
    }

    pub fn matrices(&self) -> usize {
        self.batch.iter().map(|dim| dim.size as usize).product()
    }

    /// How many blocks of this shape cover all of C.
    pub fn blocks(&self, [rows, columns]: [usize; 2]) -> usize {
        self.matrices() * self.widths[0].div_ceil(rows) * self.widths[1].div_ceil(columns)
    }

    /// The bytes of input `i`, of which a matrix that the batch shares counts once.
    pub fn input_bytes(&self, i: usize) -> usize {
        let own = self.batch.iter().filter(|dim| dim.stride[INPUTS[i]] != 0);
        let sizes = own.map(|dim| dim.size as usize).chain([self.widths[i], self.k]);
        sizes.fold(self.dtype.size(), usize::saturating_mul)
    }

    /// The kernels' argument for it, with K in one slice and neither alpha nor beta.
    pub fn argument(&self, [rows, columns]: [usize; 2]) -> Product {
        let mut product = Product {
            m: self.widths[0] as i64,
            n: self.widths[1] as i64,
            k: self.k as i64,
            a: self.inputs[0],
            b: self.inputs[1],
            c: self.c,
            block_m: rows as i64,
            block_n: columns as i64,
            slices: 1,
            slice: self.k as i64,
            matrices: self.matrices() as i64,
            rank: self.batch.len() as i32,
            // conj(A) B and its conjugate make all four cases.
            conjugates_a: (self.conjugates[0] != self.conjugates[1]).into(),
            conjugates_sum: self.conjugates[1].into(),
            ..Product::zeroed()
        };
        product.batch[..self.batch.len()].copy_from_slice(&self.batch);
        product
    }
}
