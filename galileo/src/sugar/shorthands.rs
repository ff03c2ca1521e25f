//! Methods of a tensor that stand for those of its default queue.

use crate::error::ensure;
use crate::tensor::tuple;
use crate::{
    BinaryOp, Context, DType, Element, FftKind, FftOptions, MatmulOptions, Operand, Queue,
    ReduceOp, ReduceOptions, Result, Scalar, Tensor, UnaryOp,
};

/// Each of these is the method of [`Queue`] with the same name or purpose, on the default queue.
impl Tensor {
    pub(super) fn queue(&self) -> Queue {
        self.context().queue()
    }

    /// A row-major tensor that holds `data`.
    pub fn from_slice<T: Element>(context: &Context, data: &[T], shape: &[usize]) -> Result<Self> {
        context.queue().upload(data, shape)
    }

    /// A row-major tensor that holds `value` everywhere.
    pub fn full(
        context: &Context,
        dtype: DType,
        shape: &[usize],
        value: impl Into<Scalar>,
    ) -> Result<Self> {
        let tensor = Self::empty(context, dtype, shape)?;
        context.queue().fill(value, &tensor).map(|()| tensor)
    }

    /// A row-major tensor of zeros.
    pub fn zeros(context: &Context, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::full(context, dtype, shape, false)
    }

    /// A row-major tensor of ones.
    pub fn ones(context: &Context, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::full(context, dtype, shape, true)
    }

    /// Waits for it, and returns its elements in row-major order. `T` must be their type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        self.queue().read(self)
    }

    /// Waits for it, and copies its elements in row-major order to `data`, which must have as many.
    pub fn read_into<T: Element>(&self, data: &mut [T]) -> Result<()> {
        self.queue().read_into(self, data)
    }

    /// Waits for it, and returns its only element.
    pub fn item<T: Element>(&self) -> Result<T> {
        ensure!(self.count() == 1, Shape, "the shape {} is not one number", tuple(self.shape()));
        Ok(self.to_vec()?[0])
    }

    /// A row-major copy in `dtype`.
    pub fn cast(&self, dtype: DType) -> Result<Self> {
        self.queue().cast(self, dtype)
    }

    /// `op` of each element.
    pub fn unary(&self, op: UnaryOp) -> Result<Self> {
        self.queue().unary(op, self)
    }

    /// `op` of each element and its partner in `other`, which may be a number.
    pub fn binary<'a>(&'a self, op: BinaryOp, other: impl Into<Operand<'a>>) -> Result<Self> {
        self.queue().binary(op, self, other)
    }

    /// `op` over the axes that `options` name, by default all.
    pub fn reduce(&self, op: ReduceOp, options: &ReduceOptions) -> Result<Self> {
        self.queue().reduce(op, self, options)
    }

    /// Its transform along the last axis.
    pub fn fft(&self, kind: FftKind) -> Result<Self> {
        self.queue().fft(kind, self, &FftOptions::default())
    }

    /// The matrix product, with NumPy's rules for vectors and batches.
    pub fn matmul(&self, other: &Self) -> Result<Self> {
        self.queue().matmul(self, other, &MatmulOptions::default())
    }
}
