// The exponential function. libclc's is too slow to keep up with a GPU's memory.

// Beyond these, e^x is infinite or 0.
#if PART_BYTES == 8
#define EXP_OVERFLOW ALL(710.0)
#define EXP_UNDERFLOW (-ALL(746.0))
#else
#define EXP_OVERFLOW ALL(89.0)
#define EXP_UNDERFLOW (-ALL(104.0))
#endif

// e^x = 2^n e^r, with |r| <= ln(2) / 2.
INLINE lanes real_exp(lanes x) {
    x = x > EXP_OVERFLOW ? EXP_OVERFLOW : x;
    x = x < EXP_UNDERFLOW ? EXP_UNDERFLOW : x;
    lanes shifted = x * LITERAL(1.4426950408889634074) + ROUNDER;
    mask n = AS_MASK(shifted) - AS_MASK((lanes)ROUNDER);
    lanes whole = shifted - ROUNDER;
    lanes r = fma(whole, -(lanes)LN2_1, x) - whole * LN2_2;
    lanes e = (exp_polynomial(r) * (r * r) + r) + ALL(1.0);

    // 2^n as two factors, so that subnormal results round once and large ones overflow.
    mask first = n >> 1;
    return e * power_of_two(first) * power_of_two(n - first);
}
