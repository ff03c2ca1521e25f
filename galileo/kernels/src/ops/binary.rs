//! The table of elementwise functions of two operands.

use super::{REFUSED, op_table};

op_table! {
    /// An elementwise function of two operands. The numbers are part of the C ABI.
    BinaryOp {
        /// The sum.
        Add = 1, "add" -> Same in Basic { boolean: "a | b", integer: "wrapping_add(a, b)", float: "a + b", complex: "pair_add(a, b)" }
        /// The difference.
        Subtract = 2, "subtract" -> Same in Basic { boolean: REFUSED, integer: "wrapping_subtract(a, b)", float: "a - b", complex: "pair_subtract(a, b)" }
        /// The product.
        Multiply = 3, "multiply" -> Same in Basic { boolean: "a & b", integer: "wrapping_multiply(a, b)", float: "a * b", complex: "pair_multiply(a, b)" }
        /// The true quotient.
        Divide = 4, "divide" -> Quotient in Algebraic { float: "a / b", complex: "complex_divide(a, b)" }
        /// The larger operand, or NaN if either is NaN.
        Maximum = 5, "maximum" -> Same in Basic { boolean: "a | b", integer: "integer_maximum(a, b)", float: "real_maximum(a, b)" }
        /// The angle of the point (x2, x1) from the positive x axis, from -pi to pi.
        Atan2 = 6, "atan2" -> Same in Special { float: "real_atan2(a, b)" }
        /// The bits that are set in both.
        BitwiseAnd = 7, "bitwise_and" -> Same in Basic { boolean: "a & b", integer: "a & b" }
        /// x1 shifted left. A count outside the type's width gives 0.
        BitwiseLeftShift = 8, "bitwise_left_shift" -> Same in Basic { integer: "shift_left(a, b)" }
        /// The bits that are set in either.
        BitwiseOr = 9, "bitwise_or" -> Same in Basic { boolean: "a | b", integer: "a | b" }
        /// x1 shifted right, keeping its sign. A count outside the type's width gives 0 or -1.
        BitwiseRightShift = 10, "bitwise_right_shift" -> Same in Basic { integer: "shift_right(a, b)" }
        /// The bits that are set in exactly one.
        BitwiseXor = 11, "bitwise_xor" -> Same in Basic { boolean: "a ^ b", integer: "a ^ b" }
        /// The complex number with these real and imaginary parts.
        Complex = 12, "complex" -> Complex in Basic { float: "make_pair(a, b)" }
        /// The size of x1 with the sign of x2.
        Copysign = 13, "copysign" -> Same in Basic { bits: "(a_bits & ~SIGN_BIT) | (b_bits & SIGN_BIT)" }
        /// Whether they are equal.
        Equal = 14, "equal" -> Bool in Basic { boolean: "a == b", integer: "a == b", float: "a == b", complex: "complex_equal(a, b)" }
        /// The quotient rounded down. An integer divided by 0 gives 0.
        FloorDivide = 15, "floor_divide" -> Same in Algebraic { integer: "integer_floor_divide(a, b)", float: "real_floor_divide(a, b)" }
        /// Whether x1 > x2.
        Greater = 16, "greater" -> Bool in Basic { boolean: "a > b", integer: "a > b", float: "a > b" }
        /// Whether x1 >= x2.
        GreaterEqual = 17, "greater_equal" -> Bool in Basic { boolean: "a >= b", integer: "a >= b", float: "a >= b" }
        /// The square root of the sum of their squares, without overflow on the way.
        Hypot = 18, "hypot" -> Same in Special { float: "real_hypot(a, b)" }
        /// Whether x1 < x2.
        Less = 19, "less" -> Bool in Basic { boolean: "a < b", integer: "a < b", float: "a < b" }
        /// Whether x1 <= x2.
        LessEqual = 20, "less_equal" -> Bool in Basic { boolean: "a <= b", integer: "a <= b", float: "a <= b" }
        /// log(exp(x1) + exp(x2)), without overflow on the way.
        Logaddexp = 21, "logaddexp" -> Same in Special { float: "real_logaddexp(a, b)" }
        /// Whether neither is zero.
        LogicalAnd = 22, "logical_and" -> Bool in Basic { boolean: "a & b", integer: "is_nonzero(a) & is_nonzero(b)", float: "is_nonzero(a) & is_nonzero(b)", complex: "is_nonzero(a) & is_nonzero(b)" }
        /// Whether either is not zero.
        LogicalOr = 23, "logical_or" -> Bool in Basic { boolean: "a | b", integer: "is_nonzero(a) | is_nonzero(b)", float: "is_nonzero(a) | is_nonzero(b)", complex: "is_nonzero(a) | is_nonzero(b)" }
        /// Whether exactly one is zero.
        LogicalXor = 24, "logical_xor" -> Bool in Basic { boolean: "a ^ b", integer: "is_nonzero(a) ^ is_nonzero(b)", float: "is_nonzero(a) ^ is_nonzero(b)", complex: "is_nonzero(a) ^ is_nonzero(b)" }
        /// The smaller operand, or NaN if either is NaN.
        Minimum = 25, "minimum" -> Same in Basic { boolean: "a & b", integer: "integer_minimum(a, b)", float: "real_minimum(a, b)" }
        /// The next value of the type after x1, towards x2.
        Nextafter = 26, "nextafter" -> Same in Special { bits: "next_after(a_bits, b_bits)" }
        /// Whether they differ.
        NotEqual = 27, "not_equal" -> Bool in Basic { boolean: "a != b", integer: "a != b", float: "a != b", complex: "~complex_equal(a, b)" }
        /// x1 to the power x2. A negative power of an integer is rounded towards zero.
        Pow = 28, "pow" -> Same in Algebraic { integer: "integer_pow(a, b)", float: "real_pow(a, b)", complex: "complex_pow(a, b)" }
        /// What floor_divide leaves, with the sign of x2. An integer divided by 0 leaves 0.
        Remainder = 29, "remainder" -> Same in Algebraic { integer: "integer_remainder(a, b)", float: "real_remainder(a, b)" }
        /// The larger operand, or the other if one is NaN.
        Fmax = 30, "fmax" -> Same in Basic { boolean: "a | b", integer: "integer_maximum(a, b)", float: "a != a ? b : b != b ? a : real_maximum(a, b)" }
        /// The smaller operand, or the other if one is NaN.
        Fmin = 31, "fmin" -> Same in Basic { boolean: "a & b", integer: "integer_minimum(a, b)", float: "a != a ? b : b != b ? a : real_minimum(a, b)" }
        /// The remainder with the sign of x1, as in C. An integer divided by 0 leaves 0.
        Fmod = 32, "fmod" -> Same in Algebraic { integer: "b == ZERO ? ZERO : wrapping_subtract(a, wrapping_multiply(truncated_quotient(a, b), b))", float: "truncated_remainder(a, b)" }
        /// 0 where x1 is negative, 1 where it is positive, and x2 where it is zero.
        Heaviside = 33, "heaviside" -> Same in Special { float: "a > ZERO ? ONE : a < ZERO ? ZERO : is_zero(a) ? b : a" }
        /// The greatest common divisor of the absolute values.
        Gcd = 34, "gcd" -> Same in Algebraic { boolean: REFUSED, integer: "integer_gcd(a, b)", header: "math/divisors.cl" }
        /// The least common multiple of the absolute values.
        Lcm = 35, "lcm" -> Same in Algebraic { boolean: REFUSED, integer: "integer_lcm(a, b)", header: "math/divisors.cl" }
    }
}
