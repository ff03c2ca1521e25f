//! The op tables. The kernels, the C constants, the Python functions, the table in the docs, the
//! tests and the benchmarks all follow from their rows.

mod binary;
mod distribution;
mod reduce;
mod unary;

pub use binary::BinaryOp;
pub use distribution::{Distribution, Domain};
pub use reduce::{CumulativeOp, ReduceOp};
pub use unary::UnaryOp;

use crate::{DType, Kind};

/// Which of its type's programs holds an op. A first call loads only its own, and ops that share a
/// kernel need about as many registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum ProgramGroup {
    Basic,
    Algebraic,
    Exponential,
    Trigonometric,
    Hyperbolic,
    Special,
}

/// How an op's result type follows from the type that it computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The same type.
    Same,
    /// The same type, but integers of any width are first cast to the default float.
    Quotient,
    /// The type of a complex number's parts.
    Real,
    /// The complex type with such parts.
    Complex,
    /// Bool.
    Bool,
}

/// How an op is done without a kernel of its own.
#[derive(Clone, Copy, Debug)]
pub enum Shortcut {
    /// The result is the operand.
    Copy,
    /// The result is 1 or 0 everywhere.
    Fill(bool),
}

/// In place of a formula: the op is an error for this kind, which is not cast to another.
const REFUSED: &str = "";

/// One row of an elementwise table. Each formula is OpenCL C in the vectors `a`, `b` and `c`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OpRow {
    /// The op's name in the Python array API standard.
    pub name: &'static str,
    /// One sentence on what it computes.
    pub summary: &'static str,
    /// Its result type.
    pub output: Output,
    pub(crate) group: ProgramGroup,
    /// Without it, bools are first cast to i8, or as integers are.
    pub(crate) boolean: Option<&'static str>,
    /// Without it, integers are first cast to floats.
    pub(crate) integer: Option<&'static str>,
    pub(crate) float: Option<&'static str>,
    /// In place of `float`: from `a_bits` and `b_bits` as they are stored, to the result's bits.
    pub(crate) bits: Option<&'static str>,
    pub(crate) complex: Option<&'static str>,
    /// The template that its formulas need beyond `math/all.cl`. Such an op is long and seldom used,
    /// so the fusion kernels leave it to its own.
    pub(crate) header: Option<&'static str>,
}

impl OpRow {
    pub(crate) const NO_FORMULAS: Self = Self {
        name: "",
        summary: "",
        output: Output::Same,
        group: ProgramGroup::Basic,
        boolean: None,
        integer: None,
        float: None,
        bits: None,
        complex: None,
        header: None,
    };

    /// The formula that computes in `dtype`.
    #[inline]
    pub(crate) fn formula(&self, dtype: DType) -> Option<&'static str> {
        let formula = match dtype.kind() {
            Kind::Bool => self.boolean,
            Kind::Unsigned | Kind::Signed => self.integer,
            Kind::Float => self.float.or(self.bits),
            Kind::Complex => self.complex,
        };
        formula.filter(|&formula| formula != REFUSED)
    }

    /// What stands in for a kernel, if the op's formula for `dtype` is trivial.
    #[inline]
    pub fn shortcut(&self, dtype: DType) -> Option<Shortcut> {
        match self.formula(dtype)? {
            "a" => Some(Shortcut::Copy),
            "false" => Some(Shortcut::Fill(false)),
            "true" => Some(Shortcut::Fill(true)),
            _ => None,
        }
    }

    /// The type in which the op computes, by NumPy 2's rules, or `None` if it is not defined for
    /// such operands. They meet in `common`, and `narrowest_float` is the first float that holds
    /// each of them. `default_float` is the device's.
    #[inline]
    pub fn compute_type(
        &self,
        common: DType,
        narrowest_float: DType,
        default_float: DType,
    ) -> Option<DType> {
        let compute = match common.kind() {
            _ if self.formula(common).is_some() => common,
            Kind::Float | Kind::Complex => return None,
            Kind::Bool if self.boolean.is_some() => return None,
            Kind::Bool if self.integer.is_some() => DType::I8,
            _ if self.output == Output::Quotient || narrowest_float == DType::F64 => default_float,
            _ => narrowest_float,
        };
        Some(compute)
    }

    /// The type of the result of computing in `compute`.
    #[inline]
    pub fn result_type(&self, compute: DType) -> DType {
        match self.output {
            Output::Same | Output::Quotient => compute,
            Output::Real => compute.part(),
            Output::Complex => compute.to_complex(),
            Output::Bool => DType::Bool,
        }
    }
}

macro_rules! op_table {
    ($(#[$doc:meta])* $table:ident {$(
        #[doc = $summary:literal]
        $op:ident = $number:literal, $name:literal -> $output:ident in $group:ident { $($kind:ident: $formula:expr),+ }
    )+}) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(strum::Display, strum::EnumIter, strum::FromRepr, strum::IntoStaticStr)]
        #[repr(i32)]
        #[non_exhaustive]
        pub enum $table {$(
            #[doc = $summary]
            #[strum(serialize = $name)]
            $op = $number,
        )+}

        impl $table {
            /// One more than the greatest number in the table.
            pub(crate) const END: u32 = {
                let mut end = 0;
                $(if $number >= end {
                    end = $number + 1;
                })+
                end
            };

            /// This op's row of the table.
            #[doc(hidden)]
            #[inline]
            pub fn row(self) -> &'static $crate::OpRow {
                match self {$(
                    Self::$op => &const {
                        $crate::OpRow {
                            name: $name,
                            summary: $summary.trim_ascii(),
                            output: $crate::Output::$output,
                            group: $crate::ops::ProgramGroup::$group,
                            $($kind: Some($formula),)+
                            ..$crate::OpRow::NO_FORMULAS
                        }
                    },
                )+}
            }
        }
    };
}
use op_table;
