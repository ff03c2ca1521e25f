//! The table of elementwise functions of one operand.

use super::{REFUSED, op_table};

op_table! {
    /// An elementwise function of one operand. The numbers are part of the C ABI.
    UnaryOp {
        /// The absolute value, or the modulus of a complex number.
        Abs = 1, "abs" -> Real in Basic { boolean: "a", integer: "wrapping_abs(a)", bits: "a_bits & ~SIGN_BIT", complex: "complex_abs(a)" }
        /// The negated value.
        Negative = 2, "negative" -> Same in Basic { boolean: REFUSED, integer: "wrapping_negative(a)", bits: "a_bits ^ SIGN_BIT", complex: "complex_negative(a)" }
        /// -1, 0 or 1, or a complex number divided by its modulus. NaN stays NaN.
        Sign = 3, "sign" -> Same in Basic { boolean: REFUSED, integer: "integer_sign(a)", float: "real_sign(a)", complex: "complex_sign(a)" }
        /// The complex conjugate.
        Conj = 4, "conj" -> Same in Basic { integer: "a", float: "a", complex: "complex_conj(a)" }
        /// The principal square root.
        Sqrt = 5, "sqrt" -> Same in Algebraic { float: "real_sqrt(a)", complex: "complex_sqrt(a)" }
        /// The exponential function.
        Exp = 6, "exp" -> Same in Exponential { float: "real_exp(a)", complex: "complex_exp(a)" }
        /// The principal natural logarithm.
        Log = 7, "log" -> Same in Exponential { float: "real_log(a)", complex: "complex_log(a)" }
        /// The sine of an angle in radians.
        Sin = 8, "sin" -> Same in Trigonometric { float: "real_sin(a)", complex: "over_i(complex_sinh(times_i(a)))" }
        /// The cosine of an angle in radians.
        Cos = 9, "cos" -> Same in Trigonometric { float: "real_cos(a)", complex: "complex_cosh(times_i(a))" }
        /// The hyperbolic tangent.
        Tanh = 10, "tanh" -> Same in Hyperbolic { float: "real_tanh(a)", complex: "complex_tanh(a)" }
        /// The principal inverse cosine.
        Acos = 11, "acos" -> Same in Trigonometric { float: "real_acos(a)", complex: "complex_acos(a)" }
        /// The principal inverse hyperbolic cosine.
        Acosh = 12, "acosh" -> Same in Hyperbolic { float: "real_acosh(a)", complex: "complex_acosh(a)" }
        /// The angle of a complex number from the positive real axis, from -pi to pi.
        Angle = 13, "angle" -> Real in Trigonometric { float: "real_atan2(ZERO, a)", complex: "real_atan2(a.im, a.re)" }
        /// The principal inverse sine.
        Asin = 14, "asin" -> Same in Trigonometric { float: "real_asin(a)", complex: "complex_asin(a)" }
        /// The principal inverse hyperbolic sine.
        Asinh = 15, "asinh" -> Same in Hyperbolic { float: "real_asinh(a)", complex: "over_i(complex_asin(times_i(a)))" }
        /// The principal inverse tangent.
        Atan = 16, "atan" -> Same in Trigonometric { float: "real_atan(a)", complex: "over_i(complex_atanh(times_i(a)))" }
        /// The principal inverse hyperbolic tangent.
        Atanh = 17, "atanh" -> Same in Hyperbolic { float: "real_atanh(a)", complex: "complex_atanh(a)" }
        /// Each bit flipped.
        BitwiseInvert = 18, "bitwise_invert" -> Same in Basic { boolean: "~a", integer: "~a" }
        /// The real cube root.
        Cbrt = 19, "cbrt" -> Same in Algebraic { float: "real_cbrt(a)" }
        /// The least whole number that is not less.
        Ceil = 20, "ceil" -> Same in Basic { boolean: "a", integer: "a", float: "ceil(a)" }
        /// The hyperbolic cosine.
        Cosh = 21, "cosh" -> Same in Hyperbolic { float: "real_cosh(a)", complex: "complex_cosh(a)" }
        /// The error function.
        Erf = 22, "erf" -> Same in Exponential { float: "real_erf(a)" }
        /// 1 - erf(x), accurate where that is tiny.
        Erfc = 23, "erfc" -> Same in Exponential { float: "real_erfc(a)" }
        /// 2 to the power x.
        Exp2 = 24, "exp2" -> Same in Exponential { float: "real_exp2(a)" }
        /// exp(x) - 1, accurate near 0.
        Expm1 = 25, "expm1" -> Same in Exponential { float: "real_expm1(a)", complex: "complex_expm1(a)" }
        /// The greatest whole number that is not greater.
        Floor = 26, "floor" -> Same in Basic { boolean: "a", integer: "a", float: "floor(a)" }
        /// The imaginary part.
        Imag = 27, "imag" -> Real in Basic { boolean: "false", integer: "false", float: "false", complex: "a.im" }
        /// Whether no part is infinite or NaN.
        Isfinite = 28, "isfinite" -> Bool in Basic { boolean: "true", integer: "true", float: "is_finite(a)", complex: "is_finite(a.re) & is_finite(a.im)" }
        /// Whether a part is infinite.
        Isinf = 29, "isinf" -> Bool in Basic { boolean: "false", integer: "false", float: "is_infinite(a)", complex: "has_infinity(a)" }
        /// Whether a part is NaN.
        Isnan = 30, "isnan" -> Bool in Basic { boolean: "false", integer: "false", float: "a != a", complex: "~complex_equal(a, a)" }
        /// The principal logarithm to base 10.
        Log10 = 31, "log10" -> Same in Exponential { float: "real_log10(a)", complex: "pair_scale(complex_log(a), (lanes)LOG10_E_1)" }
        /// log(1 + x), accurate near 0.
        Log1p = 32, "log1p" -> Same in Exponential { float: "real_log1p(a)", complex: "complex_log1p(a)" }
        /// The principal logarithm to base 2.
        Log2 = 33, "log2" -> Same in Exponential { float: "real_log2(a)", complex: "pair_scale(complex_log(a), (lanes)LOG2_E_1)" }
        /// Whether it is zero.
        LogicalNot = 34, "logical_not" -> Bool in Basic { boolean: "~is_nonzero(a)", integer: "~is_nonzero(a)", float: "~is_nonzero(a)", complex: "~is_nonzero(a)" }
        /// The value itself.
        Positive = 35, "positive" -> Same in Basic { boolean: REFUSED, integer: "a", float: "a", complex: "a" }
        /// The real part.
        Real = 36, "real" -> Real in Basic { boolean: "a", integer: "a", float: "a", complex: "a.re" }
        /// 1 / x, which for integers is rounded towards zero.
        Reciprocal = 37, "reciprocal" -> Same in Basic { integer: "is_unit(a) ? a : ZERO", float: "ONE / a", complex: "complex_divide(make_pair(ONE, ZERO), a)" }
        /// The nearest whole number, or the even one of two.
        Round = 38, "round" -> Same in Basic { boolean: "a", integer: "a", float: "rint(a)", complex: "make_pair(rint(a.re), rint(a.im))" }
        /// 1 / sqrt(x).
        Rsqrt = 39, "rsqrt" -> Same in Algebraic { float: "real_rsqrt(a)" }
        /// The logistic function 1 / (1 + exp(-x)).
        Sigmoid = 40, "sigmoid" -> Same in Exponential { float: "real_sigmoid(a)" }
        /// Whether the sign bit is set, as it is for -0.
        Signbit = 41, "signbit" -> Bool in Basic { boolean: "false", integer: "a < ZERO", bits: "encode_bool(a_bits >= SIGN_BIT)" }
        /// The hyperbolic sine.
        Sinh = 42, "sinh" -> Same in Hyperbolic { float: "real_sinh(a)", complex: "complex_sinh(a)" }
        /// x times x.
        Square = 43, "square" -> Same in Basic { integer: "wrapping_multiply(a, a)", float: "a * a", complex: "complex_square(a)" }
        /// The tangent of an angle in radians.
        Tan = 44, "tan" -> Same in Trigonometric { float: "real_tan(a)", complex: "over_i(complex_tanh(times_i(a)))" }
        /// The nearest whole number towards zero.
        Trunc = 45, "trunc" -> Same in Basic { boolean: "a", integer: "a", float: "trunc(a)" }
        /// The inverse of the error function.
        Erfinv = 46, "erfinv" -> Same in Special { float: "real_erfinv(a)", header: "math/special.cl" }
        /// The natural logarithm of the absolute value of the gamma function.
        Lgamma = 47, "lgamma" -> Same in Special { float: "real_lgamma(a)", header: "math/special.cl" }
        /// sin(pi x) / (pi x), which is 1 at 0.
        Sinc = 48, "sinc" -> Quotient in Special { float: "real_sinc(a)", header: "math/special.cl" }
    }
}
