//! The elementwise op tables. The kernels, the C constants, the Python functions, the table in
//! the docs, the tests and the benchmarks all follow from these rows.

use strum::{Display, EnumIter, FromRepr, IntoStaticStr};

use crate::{DType, Kind};

/// How an op's result type follows from the type that it computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The same type.
    Same,
    /// The type of a complex number's parts.
    Real,
}

/// One row of an op table. Each formula is OpenCL C in `a` and `b`, on vectors.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OpRow {
    /// The op's name in the Python array API standard.
    pub name: &'static str,
    /// One sentence on what it computes.
    pub summary: &'static str,
    /// Its result type.
    pub output: Output,
    /// The formula for integers. Without one, integers are first cast to floats.
    pub integer: Option<&'static str>,
    /// The formula for real floats.
    pub float: Option<&'static str>,
    /// The formula for complex numbers.
    pub complex: Option<&'static str>,
}

impl OpRow {
    const NO_FORMULAS: Self = Self {
        name: "",
        summary: "",
        output: Output::Same,
        integer: None,
        float: None,
        complex: None,
    };

    /// The formula that computes in `dtype`.
    #[inline]
    pub fn formula(&self, dtype: DType) -> Option<&'static str> {
        match dtype.kind() {
            Kind::Bool | Kind::Unsigned | Kind::Signed => self.integer,
            Kind::Float => self.float,
            Kind::Complex => self.complex,
        }
    }

    /// The type in which the op computes when its operands meet in `common`, or `None` if it is
    /// not defined for that type. `default_float` is the device's.
    #[inline]
    pub fn compute_type(&self, common: DType, default_float: DType) -> Option<DType> {
        let is_cast = common.kind() < Kind::Float && self.integer.is_none();
        let compute = if is_cast { default_float } else { common };
        self.formula(compute).map(|_| compute)
    }

    /// The type of the result of computing in `compute`.
    #[inline]
    pub fn result_type(&self, compute: DType) -> DType {
        match self.output {
            Output::Same => compute,
            Output::Real => compute.part(),
        }
    }
}

macro_rules! op_table {
    ($(#[$doc:meta])* $table:ident {$(
        #[doc = $summary:literal]
        $op:ident = $number:literal, $name:literal -> $output:ident { $($kind:ident: $formula:literal),+ }
    )+}) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, FromRepr, IntoStaticStr)]
        #[repr(i32)]
        #[non_exhaustive]
        pub enum $table {$(
            #[doc = $summary]
            #[strum(serialize = $name)]
            $op = $number,
        )+}

        impl $table {
            /// This op's row of the table.
            #[inline]
            pub fn row(self) -> &'static OpRow {
                match self {$(
                    Self::$op => &const {
                        OpRow {
                            name: $name,
                            summary: $summary.trim_ascii(),
                            output: Output::$output,
                            $($kind: Some($formula),)+
                            ..OpRow::NO_FORMULAS
                        }
                    },
                )+}
            }
        }
    };
}

op_table! {
    /// An elementwise function of one operand. The numbers are part of the C ABI.
    UnaryOp {
        /// The absolute value, or the modulus of a complex number.
        Abs = 1, "abs" -> Real { integer: "wrapping_abs(a)", float: "fabs(a)", complex: "complex_abs(a)" }
        /// The negated value.
        Negative = 2, "negative" -> Same { integer: "wrapping_negative(a)", float: "-a", complex: "complex_negative(a)" }
        /// -1, 0 or 1, or a complex number divided by its modulus. NaN stays NaN.
        Sign = 3, "sign" -> Same { integer: "integer_sign(a)", float: "real_sign(a)", complex: "complex_sign(a)" }
        /// The complex conjugate.
        Conj = 4, "conj" -> Same { integer: "a", float: "a", complex: "complex_conj(a)" }
        /// The principal square root.
        Sqrt = 5, "sqrt" -> Same { float: "sqrt(a)", complex: "complex_sqrt(a)" }
        /// The exponential function.
        Exp = 6, "exp" -> Same { float: "real_exp(a)", complex: "complex_exp(a)" }
        /// The principal natural logarithm.
        Log = 7, "log" -> Same { float: "log(a)", complex: "complex_log(a)" }
        /// The sine of an angle in radians.
        Sin = 8, "sin" -> Same { float: "real_sin(a)", complex: "complex_sin(a)" }
        /// The cosine of an angle in radians.
        Cos = 9, "cos" -> Same { float: "real_cos(a)", complex: "complex_cos(a)" }
        /// The hyperbolic tangent.
        Tanh = 10, "tanh" -> Same { float: "tanh(a)", complex: "complex_tanh(a)" }
    }
}

op_table! {
    /// An elementwise function of two operands. The numbers are part of the C ABI.
    BinaryOp {
        /// The sum.
        Add = 1, "add" -> Same { integer: "wrapping_add(a, b)", float: "a + b", complex: "pair_add(a, b)" }
        /// The difference.
        Subtract = 2, "subtract" -> Same { integer: "wrapping_subtract(a, b)", float: "a - b", complex: "pair_subtract(a, b)" }
        /// The product.
        Multiply = 3, "multiply" -> Same { integer: "wrapping_multiply(a, b)", float: "a * b", complex: "pair_multiply(a, b)" }
        /// The true quotient.
        Divide = 4, "divide" -> Same { float: "a / b", complex: "complex_divide(a, b)" }
        /// The larger operand, or NaN if either is NaN.
        Maximum = 5, "maximum" -> Same { integer: "max(a, b)", float: "real_maximum(a, b)" }
    }
}
