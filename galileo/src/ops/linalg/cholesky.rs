//! Cholesky's factorization.

use galileo_kernels::families::linalg::{Routine, flags};

use super::batch::{block, sizes};
use super::launch::Call;
use super::{SMALL, first_part};
use crate::{Queue, Result, Tensor};

/// The largest block on the diagonal that is updated whole, and not only in its lower triangle.
const WHOLE_SIDE: usize = 256;

impl Queue {
    /// The lower triangular `L` for which each Hermitian matrix of `x` is `L L^H`. It reads only the
    /// lower triangle. If `is_upper`, it reads the upper one and gives `L^H`. It waits, and fails as
    /// [`crate::ErrorKind::LinAlg`] if a matrix is not positive definite.
    ///
    /// Here and in its kin, integers give the default float, and 16-bit floats give f32.
    pub fn cholesky(&self, x: &Tensor, is_upper: bool) -> Result<Tensor> {
        let [factor, codes] = self.cholesky_with_codes(x, is_upper)?;
        self.check_codes("cholesky", &codes, |order| {
            format!("is not positive definite: its leading minor of order {order} is not")
        })?;
        Ok(factor)
    }

    /// The same without waiting, and an i32 for each matrix: 0, or the order of its first leading
    /// minor that is not positive definite.
    pub fn cholesky_with_codes(&self, x: &Tensor, is_upper: bool) -> Result<[Tensor; 2]> {
        let batch = self.batch_of("cholesky", x)?.square()?;
        let turned = |x: &Tensor| if is_upper { x.matrix_transpose() } else { Ok(x.clone()) };
        let (a, codes) = (self.working_copy(&batch, &turned(x)?)?, self.new_codes(&batch)?);
        let lower = if self.is_cpu() || batch.rows <= SMALL {
            self.factor_lower(&a, 0, &codes).map(|()| a)?
        } else {
            let lower = self.zero_matrices(batch.dtype, sizes(&a))?;
            self.factor_by_panels(&a, &lower, 0, &codes).map(|()| lower)?
        };
        Ok([self.result(&batch, &turned(&lower)?)?, codes])
    }

    /// Writes to `lower` the factor's columns that `a` has, from the diagonal down, on a GPU.
    fn factor_by_panels(
        &self,
        a: &Tensor,
        lower: &Tensor,
        offset: usize,
        codes: &Tensor,
    ) -> Result<()> {
        let (columns, panel) = (sizes(a)[2], self.kernel_sizes(a).cholesky_panel);
        if columns <= panel {
            let call = Call { b: Some(lower), codes: Some(codes), offset, ..Call::default() };
            return self.run_routine(Routine::CholeskyPanel, a, call);
        }
        let cut = first_part(columns, panel);
        self.factor_by_panels(&block(a, .., ..cut), &block(lower, .., ..cut), offset, codes)?;
        let rest = block(a, cut.., cut..);
        self.subtract_gram(&rest, &block(lower, cut.., ..cut))?;
        self.factor_by_panels(&rest, &block(lower, cut.., cut..), offset + cut, codes)
    }

    fn factor_lower(&self, a: &Tensor, offset: usize, codes: &Tensor) -> Result<()> {
        let size = sizes(a)[1];
        if size <= SMALL {
            return self.run_routine(
                Routine::Cholesky,
                a,
                Call { codes: Some(codes), offset, ..Call::default() },
            );
        }
        let cut = first_part(size, SMALL);
        let (first, below, rest) =
            (block(a, ..cut, ..cut), block(a, cut.., ..cut), block(a, cut.., cut..));
        self.factor_lower(&first, offset, codes)?;
        self.substitute(&first, flags::LOWER | flags::CONJUGATED, &below.matrix_transpose()?)?;
        self.subtract_gram(&rest, &below)?;
        self.factor_lower(&rest, offset + cut, codes)?;
        self.fill(0, &block(a, ..cut, cut..))
    }

    /// `c -= a a^H` for the columns that `c` has, at least from its diagonal down.
    fn subtract_gram(&self, c: &Tensor, a: &Tensor) -> Result<()> {
        let size = sizes(c)[2];
        if size <= WHOLE_SIDE * if self.is_cpu() { 1 } else { 4 } {
            let first = block(a, ..size, ..).matrix_transpose()?;
            return self.subtract_product(c, a, &first, [false, true]);
        }
        let cut = first_part(size, SMALL);
        let (top, bottom) = (block(a, ..cut, ..), block(a, cut.., ..));
        self.subtract_gram(&block(c, ..cut, ..cut), &top)?;
        self.subtract_product(
            &block(c, cut.., ..cut),
            &bottom,
            &top.matrix_transpose()?,
            [false, true],
        )?;
        self.subtract_gram(&block(c, cut.., cut..), &bottom)
    }
}
