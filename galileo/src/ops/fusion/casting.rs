//! One op on operands of other types than its own, which a fusion kernel casts as it loads them.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use galileo_kernels::families::elementwise::Function;
use galileo_kernels::families::fusion;
use galileo_kernels::{DType, Kernel};

use super::geometry::Geometry;
use super::plan::Pass;
use super::run::Run;
use super::{Expr, Fused};
use crate::ops::operand::{Named, encode};
use crate::runtime::Recent;
use crate::tensor::Input;
use crate::{Operand, Queue, Result, Tensor};

/// With fewer elements, the saved pass is not worth loading another program.
const FEWEST: usize = 1 << 16;

static FUSED: LazyLock<Recent<Function, Fused>> = LazyLock::new(|| Recent::new(32, 0));

impl Queue {
    /// Writes `function`, which computes in `compute`, to `out`, if that saves a cast's pass.
    #[inline]
    pub(in crate::ops) fn map_casting<'a, const N: usize>(
        &self,
        function: Function,
        compute: DType,
        operands: &[Named<'a>; N],
        out: &Tensor,
    ) -> Result<bool> {
        // An operand that is much broadcast is cheap to cast beforehand.
        let is_costly = |x: &Tensor| x.dtype() != compute && x.count() > out.count() / 8;
        let needs_cast = |(_, x): &Named| matches!(x, Operand::Tensor(x) if is_costly(x));
        let might_gain = out.count() >= FEWEST && operands.iter().any(needs_cast);
        if !might_gain {
            return Ok(false);
        }
        let input = |&(name, operand): &Named<'a>| match operand {
            Operand::Tensor(x) => Ok(Input::Tensor(x)),
            Operand::Scalar(number) => encode(name, number, compute).map(Input::Scalar),
        };
        let inputs = operands.iter().map(input).collect::<Result<ArrayVec<_, N>>>()?;
        Ok(self.defer(function, compute, &inputs, out)?
            || self.in_one_stage(function, &operands.map(|(_, x)| x), out)?)
    }

    fn in_one_stage(&self, function: Function, operands: &[Operand], out: &Tensor) -> Result<bool> {
        let [a, b] = Expr::arguments();
        let fused = match (FUSED.get(&function), function) {
            (Some(known), _) => known,
            (_, Function::Unary(op)) => Fused::new(&[a.unary(op)])?,
            (_, Function::Binary(op)) => Fused::new(&[a.binary(op, b)])?,
            _ => return Ok(false),
        };
        FUSED.put(function, fused.clone(), 0);
        let plan = self.plan(&fused, operands)?;
        let program = |dtype| Kernel::Fusion(fusion::Interpreter::Tiles, dtype).program();
        let is_worth_it = matches!(&plan.passes[..], [Pass::Fused(stage)]
            if self.context().has_embedded(program(stage.code.compute_type)));
        if !is_worth_it || Geometry::only_stride(&out.layout).is_none() {
            return Ok(false);
        }
        Run::evaluate(self, &plan, operands, &[Some(out)]).map(|_| true)
    }
}
