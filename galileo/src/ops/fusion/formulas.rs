//! The expressions of ops that are composed of others, each kept with its plans.

use super::{Expr, Fused};
use crate::ops::destination::Destination;
use crate::runtime::Recent;
use crate::{Operand, Queue, Result, Tensor};

/// The expressions of one op. A key holds all that its expression depends on.
pub(in crate::ops) struct Formulas<K>(Recent<K, Fused>);

impl<K: PartialEq> Formulas<K> {
    pub const fn new() -> Self {
        Self(Recent::new(64, 0))
    }

    /// What computes the outputs that `write` gives for `key`.
    pub fn get<const N: usize>(
        &self,
        key: K,
        write: impl FnOnce(&K) -> [Expr; N],
    ) -> Result<Fused> {
        if let Some(known) = self.0.get(&key) {
            return Ok(known);
        }
        let fused = Fused::new(&write(&key))?;
        self.0.put(key, fused.clone(), 0);
        Ok(fused)
    }
}

impl Queue {
    /// Writes the only output of `fused` to `out`, which may overlap the arguments.
    pub(in crate::ops) fn write_formula(
        &self,
        fused: &Fused,
        arguments: &[Operand],
        out: &Tensor,
    ) -> Result<()> {
        self.evaluate_into(fused, arguments, &[Some(out)]).map(drop)
    }

    /// The only output of `fused`, as the result of `op`.
    pub(in crate::ops) fn formula_to<D: Destination>(
        &self,
        op: &str,
        fused: &Fused,
        arguments: &[Operand],
        to: D,
    ) -> Result<D::Output> {
        let (dtype, shape) = self.output_layouts(fused, arguments)?.remove(0);
        to.write(self, op, &shape, dtype, &[], |out| self.write_formula(fused, arguments, out))
    }

    /// The only output of `fused`.
    pub(in crate::ops) fn formula(&self, fused: &Fused, arguments: &[Operand]) -> Result<Tensor> {
        Ok(self.evaluate(fused, arguments)?.remove(0))
    }
}
