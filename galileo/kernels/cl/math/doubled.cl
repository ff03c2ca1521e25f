// Polynomials with twice the type's precision, on top of the arithmetic that powers use.

#pragma once
#include "power.cl"

INLINE doubled doubled_constant(PART high, PART low) {
    return make_doubled((lanes)high, (lanes)low);
}

// With a low part that is under half a unit of the high one's last place.
INLINE doubled normalized(doubled a) {
    const lanes high = a.high + a.low;
    return make_doubled(high, (a.high - high) + a.low);
}

INLINE doubled doubled_scale(doubled a, lanes x) {
    const lanes high = rounded_product(a.high, x);
    return make_doubled(high, fma(a.low, x, fma(a.high, x, -high)));
}

// p x + (high + low), whichever term is larger. This is Knuth's exact sum.
INLINE doubled doubled_step(doubled p, lanes x, PART high, PART low) {
    const doubled product = doubled_scale(p, x);
    const lanes sum = product.high + high, taken = sum - product.high;
    const lanes error = (product.high - (sum - taken)) + (high - taken);
    return make_doubled(sum, (product.low + low) + error);
}
