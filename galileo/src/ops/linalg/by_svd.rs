//! Ranks, pseudo-inverses, least squares and condition numbers.

use galileo_kernels::{BinaryOp, DType, ReduceOp, UnaryOp};

use crate::error::ensure;
use crate::{MatmulOptions, MatrixNorm, Queue, ReduceOptions, Result, Tensor};

fn over_values() -> ReduceOptions {
    ReduceOptions::default().axes(&[-1])
}

impl Queue {
    /// How many singular values of each matrix exceed `tolerance` times the greatest, as i64.
    /// `tolerance` broadcasts with the batch. By default it is the longer side times the type's
    /// epsilon. Here and in its kin, it waits and fails as [`Queue::svd`] does.
    pub fn matrix_rank(&self, x: &Tensor, tolerance: Option<&Tensor>) -> Result<Tensor> {
        let counts = self.significant(x, &self.svdvals(x)?, tolerance)?;
        self.reduce(ReduceOp::CountNonzero, &counts, &over_values())
    }

    /// The pseudo-inverse of each matrix, from the singular values that [`Queue::matrix_rank`] counts.
    pub fn pinv(&self, x: &Tensor, tolerance: Option<&Tensor>) -> Result<Tensor> {
        let [u, values, vh] = self.svd(x, false)?;
        let counts = self.significant(x, &values, tolerance)?;
        self.adjoint_product(&vh, &self.divided_rows(&self.adjoint(&u)?, &values, &counts)?)
    }

    /// The `x` of least norm that minimizes that of `a x - b`, where `b` is one vector or matrices.
    /// Also gives the squared norm of each column of `a x - b`, and the rank and the singular values of
    /// `a`. `tolerance` is as in [`Queue::matrix_rank`].
    pub fn lstsq(&self, a: &Tensor, b: &Tensor, tolerance: Option<&Tensor>) -> Result<[Tensor; 4]> {
        let sides = self.both_sides("lstsq", a, b)?;
        let dtype = sides.of_a.dtype;
        let (a, b) = (self.in_type(a, dtype)?, self.in_type(&sides.b, dtype)?);
        let [u, values, vh] = self.svd(&a, false)?;
        let counts = self.significant(&a, &values, tolerance)?;
        let x = self.adjoint_product(
            &vh,
            &self.divided_rows(&self.adjoint_product(&u, &b)?, &values, &counts)?,
        )?;

        let errors =
            self.binary(BinaryOp::Subtract, &self.matmul(&a, &x, &MatmulOptions::default())?, &*b)?;
        let norms =
            self.reduce(ReduceOp::VectorNorm, &errors, &ReduceOptions::default().axes(&[-2]))?;
        let rank = self.reduce(ReduceOp::CountNonzero, &counts, &over_values())?;
        Ok([sides.like_b(x)?, self.unary(UnaryOp::Square, &norms)?, rank, values])
    }

    /// The condition number of each matrix in `norm`, which is infinite for a singular one. Only the
    /// norms of order 2 and -2 take matrices that are not square.
    pub fn cond(&self, x: &Tensor, norm: MatrixNorm) -> Result<Tensor> {
        let batch = self.batch_of("cond", x)?;
        ensure!(batch.rows.min(batch.columns) > 0, Shape, "cond is not defined for empty matrices");
        if matches!(norm, MatrixNorm::MaxSingularValue | MatrixNorm::MinSingularValue) {
            let values = self.svdvals(x)?;
            let ends = if norm == MatrixNorm::MaxSingularValue { [0, -1] } else { [-1, 0] };
            let (greatest, [top, bottom]) =
                (values.select(-1, 0)?, ends.map(|end| values.select(-1, end)));
            return self.where_(
                &greatest,
                &self.binary(BinaryOp::Divide, &top?, &bottom?)?,
                f64::INFINITY,
            );
        }
        let x = self.in_type(x, batch.square()?.dtype)?;
        let [inverse, codes] = self.inv_with_codes(&x)?;
        let finite = self.where_(&codes.expand_dims(&[-2, -1])?, 0, &inverse)?;
        let product = self.binary(
            BinaryOp::Multiply,
            &self.matrix_norm(&x, norm, false)?,
            &self.matrix_norm(&finite, norm, false)?,
        )?;
        self.where_(&codes, f64::INFINITY, &product)
    }

    /// Which of the singular `values` of `x` count.
    fn significant(
        &self,
        x: &Tensor,
        values: &Tensor,
        tolerance: Option<&Tensor>,
    ) -> Result<Tensor> {
        let greatest =
            self.reduce(ReduceOp::Max, values, &over_values().keep_dims(true).initial(0))?;
        let epsilon = if values.dtype() == DType::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        let side = x.shape()[x.ndim() - 2].max(x.shape()[x.ndim() - 1]);
        let cutoff = match tolerance {
            Some(given) => {
                self.binary(BinaryOp::Multiply, &greatest, &given.expand_dims(&[-1])?)?
            }
            None => self.binary(BinaryOp::Multiply, &greatest, side as f64 * epsilon)?,
        };
        self.binary(BinaryOp::Greater, values, &cutoff)
    }

    /// Each row of `x` divided by its value if that `counts`, and otherwise zero.
    fn divided_rows(&self, x: &Tensor, values: &Tensor, counts: &Tensor) -> Result<Tensor> {
        let quotients = self.binary(BinaryOp::Divide, x, &values.expand_dims(&[-1])?)?;
        self.where_(&counts.expand_dims(&[-1])?, &quotients, 0)
    }
}
