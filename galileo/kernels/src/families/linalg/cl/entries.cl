// The arithmetic of one real or complex entry of a matrix.

#pragma once
#include "prelude.cl"

#define REAL(x) ((PART)(x))
#define EPSILON REAL(PART_BYTES == 8 ? 0x1p-52f : 0x1p-23f)

// The greater of two sizes, or NaN if either is.
INLINE PART greater(PART a, PART b) { return a > b || a != a ? a : b; }

#if PARTS == 2
typedef pair entry;

INLINE entry from_real(PART x) { return make_pair(x, 0); }
INLINE PART real_part(entry x) { return x.re; }
INLINE entry conjugate(entry x) { return make_pair(x.re, -x.im); }
INLINE entry plus(entry a, entry b) { return pair_add(a, b); }
INLINE entry minus(entry a, entry b) { return pair_subtract(a, b); }
INLINE entry times(entry a, entry b) { return pair_multiply(a, b); }
INLINE entry scaled(entry x, PART factor) { return make_pair(x.re * factor, x.im * factor); }
INLINE entry divided(entry x, PART divisor) { return make_pair(x.re / divisor, x.im / divisor); }
INLINE PART squared_size(entry x) { return x.re * x.re + x.im * x.im; }
INLINE PART largest_part(entry x) { return greater(fabs(x.re), fabs(x.im)); }

// What pivots are chosen by, as in LAPACK.
INLINE PART rough_size(entry x) { return fabs(x.re) + fabs(x.im); }

INLINE PART size_of(entry x) {
    const PART scale = largest_part(x);
    return scale == 0 ? scale : scale * sqrt(squared_size(divided(x, scale)));
}

// x divided by its size, or 1 for 0.
INLINE entry phase_of(entry x) {
    if (largest_part(x) == 0) return from_real(1);
    x = divided(x, largest_part(x));
    return divided(x, sqrt(squared_size(x)));
}

INLINE entry quotient(entry a, entry b) {
    const PART scale = largest_part(b);
    b = divided(b, scale);
    return divided(times(divided(a, scale), conjugate(b)), squared_size(b));
}
#else
typedef PART entry;

INLINE entry from_real(PART x) { return x; }
INLINE PART real_part(entry x) { return x; }
INLINE entry conjugate(entry x) { return x; }
INLINE entry plus(entry a, entry b) { return a + b; }
INLINE entry minus(entry a, entry b) { return a - b; }
INLINE entry times(entry a, entry b) { return a * b; }
INLINE entry scaled(entry x, PART factor) { return x * factor; }
INLINE entry divided(entry x, PART divisor) { return x / divisor; }
INLINE PART squared_size(entry x) { return x * x; }
INLINE PART largest_part(entry x) { return fabs(x); }
INLINE PART rough_size(entry x) { return fabs(x); }
INLINE PART size_of(entry x) { return fabs(x); }
INLINE entry phase_of(entry x) { return x < 0 ? -1 : 1; }
INLINE entry quotient(entry a, entry b) { return a / b; }
#endif

INLINE entry conjugate_if(entry x, bool does) { return does ? conjugate(x) : x; }

// c - a b, in a form that compilers contract.
INLINE entry less_product(entry c, entry a, entry b) {
#if PARTS == 2
    return make_pair(c.re - a.re * b.re + a.im * b.im, c.im - a.re * b.im - a.im * b.re);
#else
    return c - a * b;
#endif
}
