//! The eigenvalues of Hermitian matrices, and singular values.

use galileo_kernels::families::linalg::{Routine, flags};
use galileo_kernels::{BinaryOp, Kind};

use super::SMALL;
use super::batch::{Batch, block, sizes};
use super::launch::Call;
use crate::{MatmulOptions, Queue, Result, Tensor};

/// The most rows for which QR steps are faster on a CPU than divide and conquer.
const CPU_ITERATED: usize = 96;

fn unconverged(_: i32) -> String {
    "has an entry that is not finite, or its iteration did not converge".into()
}

/// What a method gives for a batch.
pub(super) struct Spectrum {
    pub values: Tensor,
    /// A working copy. It may have no columns unless they were asked for.
    pub vectors: Tensor,
    pub codes: Tensor,
}

impl Spectrum {
    /// With the values and the codes in the batch's own dimensions.
    fn unflattened(self, batch: &Batch) -> Result<Self> {
        let (values, codes) = (batch.unflattened(&self.values)?, self.codes.reshape(&batch.shape)?);
        Ok(Self { values, codes, ..self })
    }
}

impl Queue {
    /// The ascending eigenvalues of each Hermitian matrix, and a matrix whose columns are their
    /// vectors. It reads only one triangle. It waits, and fails as [`crate::ErrorKind::LinAlg`] if
    /// that has an entry that is not finite.
    pub fn eigh(&self, x: &Tensor, is_upper: bool) -> Result<[Tensor; 2]> {
        let [values, vectors, codes] = self.eigh_with_codes(x, is_upper)?;
        self.check_codes("eigh", &codes, unconverged).map(|()| [values, vectors])
    }

    /// The same without waiting, and an i32 for each matrix: 0, or 1 if its values are NaN.
    pub fn eigh_with_codes(&self, x: &Tensor, is_upper: bool) -> Result<[Tensor; 3]> {
        let batch = self.batch_of("eigh", x)?.square()?;
        let Spectrum { values, vectors, codes } = self.eigenvalues(&batch, x, is_upper, true)?;
        Ok([values, self.result(&batch, &vectors)?, codes])
    }

    /// The eigenvalues of [`Queue::eigh`] alone.
    pub fn eigvalsh(&self, x: &Tensor, is_upper: bool) -> Result<Tensor> {
        let batch = self.batch_of("eigvalsh", x)?.square()?;
        let Spectrum { values, codes, .. } = self.eigenvalues(&batch, x, is_upper, false)?;
        self.check_codes(batch.op, &codes, unconverged).map(|()| values)
    }

    /// `U`, the descending singular values `s`, and `V^H`, for which each matrix is `U diag(s) V^H`.
    /// `U` and `V` are square if `is_full`, and otherwise have a column for each value. It waits and
    /// fails as [`Queue::eigh`] does.
    pub fn svd(&self, x: &Tensor, is_full: bool) -> Result<[Tensor; 3]> {
        let [u, values, vh, codes] = self.svd_with_codes(x, is_full)?;
        self.check_codes("svd", &codes, unconverged).map(|()| [u, values, vh])
    }

    /// The same without waiting, and codes as from [`Queue::eigh_with_codes`].
    pub fn svd_with_codes(&self, x: &Tensor, is_full: bool) -> Result<[Tensor; 4]> {
        let batch = self.batch_of("svd", x)?;
        let (size, long) = (batch.rows.min(batch.columns), batch.rows.max(batch.columns));
        let (q, Spectrum { values, vectors, codes }) =
            self.singular_values(&batch, x, if is_full { long } else { size })?;
        let [mut left, mut right] = [block(&vectors, .., ..size), block(&vectors, .., size..)];
        if let Some(q) = q {
            let first = block(&q, .., ..size);
            let product = self.matmul(&first, &left, &MatmulOptions::default())?;
            left = if is_full { self.convert(&product, &first).map(|()| q)? } else { product };
        }
        if batch.rows < batch.columns {
            (left, right) = (right, left);
        }
        Ok([
            self.result(&batch, &left)?,
            values,
            self.result(&batch, &right.matrix_transpose()?)?,
            codes,
        ])
    }

    /// The singular values of [`Queue::svd`] alone.
    pub fn svdvals(&self, x: &Tensor) -> Result<Tensor> {
        let batch = self.batch_of("svdvals", x)?;
        let (_, Spectrum { values, codes, .. }) = self.singular_values(&batch, x, 0)?;
        self.check_codes(batch.op, &codes, unconverged).map(|()| values)
    }

    fn eigenvalues(
        &self,
        batch: &Batch,
        x: &Tensor,
        is_upper: bool,
        has_vectors: bool,
    ) -> Result<Spectrum> {
        let (x, size) = (if is_upper { self.adjoint(x)? } else { x.clone() }, batch.rows);
        let vectors =
            || self.matrices(batch.dtype, [batch.count(), size, size * usize::from(has_vectors)]);
        if size <= SMALL || batch.count() == 0 {
            return self.iterate(Routine::Eigh, batch, &self.working_copy(batch, &x)?, vectors()?);
        }
        let a = self.working_copy(batch, &self.tril(&x, 0)?)?;
        self.binary_into(BinaryOp::Add, &a, &self.adjoint(&self.tril(&a, -1)?)?, &a)?;
        if batch.dtype.kind() == Kind::Complex {
            self.fill(0, &a.diagonal(0)?.imag()?)?;
        }
        let v = self.zero_matrices(batch.dtype, [batch.count(), size, size - 1])?;
        self.tridiagonalize(&a, &v)?;
        if self.is_cpu() && size <= CPU_ITERATED {
            let vectors = vectors()?;
            self.accumulate(&v, 1, &vectors)?;
            return self.iterate(Routine::Eigh, batch, &a, vectors);
        }
        let spectrum = self.tridiagonal_spectrum(&a, has_vectors)?;
        if has_vectors {
            self.reflect_all(&v, 1, &spectrum.vectors)?;
        }
        spectrum.unflattened(batch)
    }

    /// Works on the transpose of a wide matrix. Unless that is square, it first finds `width` columns
    /// of its Q, and then works on its R. There are vectors if `width` is not 0.
    fn singular_values(
        &self,
        batch: &Batch,
        x: &Tensor,
        width: usize,
    ) -> Result<(Option<Tensor>, Spectrum)> {
        let (count, size) = (batch.count(), batch.rows.min(batch.columns));
        let (q, a) = if batch.rows == batch.columns {
            (None, self.working_copy(batch, x)?)
        } else {
            let tall = if batch.rows < batch.columns { x.matrix_transpose()? } else { x.clone() };
            let (q, r) = self.orthogonal_factors(batch, &tall, width)?;
            (Some(q), block(&r, ..size, ..))
        };
        let vectors = || self.matrices(batch.dtype, [count, size, 2 * size.min(width)]);
        if size <= SMALL || count == 0 {
            return Ok((q, self.iterate(Routine::Svd, batch, &a, vectors()?)?));
        }
        let reflections = || self.zero_matrices(batch.dtype, [count, size, size - 1]);
        let sides = [reflections()?, reflections()?];
        self.bidiagonalize(&a, sides.each_ref())?;
        let each_side =
            |vectors: &Tensor, apply: fn(&Self, &Tensor, usize, &Tensor) -> Result<()>| {
                (0..2 * usize::from(width > 0)).try_for_each(|side| {
                    apply(
                        self,
                        &sides[side],
                        side,
                        &block(vectors, .., side * size..(side + 1) * size),
                    )
                })
            };
        if self.is_cpu() && size <= CPU_ITERATED {
            let vectors = vectors()?;
            each_side(&vectors, Self::accumulate)?;
            return Ok((q, self.iterate(Routine::Svd, batch, &a, vectors)?));
        }
        let spectrum = self.bidiagonal_spectrum(&a, width > 0)?;
        each_side(&spectrum.vectors, Self::reflect_all)?;
        Ok((q, spectrum.unflattened(batch)?))
    }

    /// Takes QR steps. Unless `a` is small, it has been reduced, and `vectors` holds the reflections' product.
    fn iterate(
        &self,
        routine: Routine,
        batch: &Batch,
        a: &Tensor,
        vectors: Tensor,
    ) -> Result<Spectrum> {
        let [count, size, others] = sizes(&vectors);
        let (values, codes) =
            (self.empty(batch.dtype.part(), &[count, size])?, self.new_codes(batch)?);
        let sides = if routine == Routine::Svd { 2 } else { 1 };
        let room = (size <= SMALL)
            .then(|| self.matrices(batch.dtype, [count, size, sides * size]))
            .transpose()?;
        let call = Call {
            b: room.as_ref(),
            c: (others > 0).then_some(&vectors),
            values: Some(&values),
            codes: Some(&codes),
            others,
            flags: room.as_ref().map_or(0, |_| flags::WHOLE),
            ..Call::default()
        };
        self.run_routine(routine, a, call)?;
        Ok(Spectrum { values: batch.unflattened(&values)?, vectors, codes })
    }
}
