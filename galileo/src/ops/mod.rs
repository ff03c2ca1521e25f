//! The ops. Each validates its arguments, makes a plan, and hands that to the executor.

mod cast;
mod comparison;
mod composed;
mod compress;
mod creation;
mod destination;
mod einsum;
mod elementwise;
mod fft;
mod filter;
mod fusion;
mod indices;
mod join;
mod linalg;
mod matmul;
mod normalize;
mod operand;
mod pad;
mod random;
mod reduce;
mod scatter;
mod select;
mod shares;
mod sort;
mod special_cases;
mod take;

pub use composed::{MatrixNorm, MeshgridOptions, WindowKind};
pub use fft::{FftKind, FftNorm, FftOptions, FftPlan, next_fast_len};
pub use filter::{ConvolveMode, ConvolveOptions};
pub use fusion::{Expr, Fused};
use galileo_kernels::{DType, Features};
pub use matmul::MatmulOptions;
pub use operand::Operand;
pub use pad::PadMode;
pub use random::Generator;
pub use reduce::{CumulativeOptions, ReduceOptions};
pub use sort::{QuantileMethod, SearchSide, SortOrder};

use crate::error::ensure;
use crate::tensor::tuple;
use crate::{Queue, Result, Tensor};

impl Queue {
    /// Refuses a type that `op` cannot compute in here.
    #[inline]
    fn check_computable(&self, op: &str, dtype: DType) -> Result<()> {
        ensure!(
            !dtype.needs_fp64() || self.context().target().has(Features::FP64),
            Unsupported,
            "{op} is unsupported for {dtype} on {}, which has no fp64",
            self.context().facts().name
        );
        Ok(())
    }

    /// Refuses an `out` that cannot take a result of `shape` and `dtype` from `op`.
    #[inline]
    fn check_output(&self, op: &str, out: &Tensor, shape: &[usize], dtype: DType) -> Result<()> {
        self.check_writable("out", out)?;
        ensure!(
            out.shape() == shape,
            Shape,
            "out has shape {}, but the result of {op} has shape {}",
            tuple(out.shape()),
            tuple(shape)
        );
        if out.dtype() != dtype {
            ensure!(
                dtype.kind() <= out.dtype().kind(),
                Type,
                "out is {}, which cannot hold the {dtype} result of {op}",
                out.dtype()
            );
            self.check_cast(dtype, out.dtype())?;
        }
        Ok(())
    }
}
