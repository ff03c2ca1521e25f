// Single elements, for the kernels whose work-items hold no vectors: between memory's types and the
// type of the sums, and into C.

#pragma once
#include "product.cl"
#include "scalar_halves.cl"

#define widen_i8(x) ((uint)(int)(x))
#define widen_i16(x) ((uint)(x))
#define widen_bf16(x) as_float((uint)(x) << 16)
#define narrow_i8(x) ((char)(x))
#define narrow_i16(x) ((short)(x))
#define widen_complex32 widen_f16
#define narrow_complex32 narrow_f16

#if IS_NARROW
#define widen_part PASTE(widen_, DTYPE)
#define narrow_part PASTE(narrow_, DTYPE)
#else
#define widen_part(x) (x)
#define narrow_part(x) (x)
#endif

// `stored` is an input's element, and `wide` is a sum in memory.
#if PARTS == 1
typedef STORED_PART stored;
typedef PART wide;
INLINE value widen(stored x) { return widen_part(x); }
INLINE stored narrow(value x) { return narrow_part(x); }
INLINE value from_wide(wide x) { return x; }
INLINE wide to_wide(value x) { return x; }
#else
// A GPU moves both parts at once. The memory that a CPU is handed may be aligned for only one.
#if IS_CPU
typedef PASTE(STORED_PART, 2) stored __attribute__((aligned(sizeof(STORED_PART))));
typedef PASTE(PART, 2) wide __attribute__((aligned(PART_BYTES)));
#else
typedef PASTE(STORED_PART, 2) stored;
typedef PASTE(PART, 2) wide;
#endif
INLINE value widen(stored x) { return make_pair(widen_part(x.x), widen_part(x.y)); }
INLINE stored narrow(value x) { return (stored)(narrow_part(x.re), narrow_part(x.im)); }
INLINE value from_wide(wide x) { return make_pair(x.x, x.y); }
INLINE wide to_wide(value x) { return (wide)(x.re, x.im); }
#endif

INLINE bool has_narrow_c(const product *p) { return IS_NARROW && !p->is_wide; }

// What `scaled_result` needs of an element of C.
INLINE value old_element(const product *p, global const void *c, long at) {
    if (!p->reads_c) return ZERO;
    return has_narrow_c(p) ? widen(((global const stored *)c)[at])
                           : from_wide(((global const wide *)c)[at]);
}

INLINE void set_element(const product *p, global void *c, long at, value x) {
    if (has_narrow_c(p)) {
        ((global stored *)c)[at] = narrow(x);
    } else {
        ((global wide *)c)[at] = to_wide(x);
    }
}

INLINE void update(const product *p, global void *c, long at, value sum) {
    set_element(p, c, at, scaled_result(p, sum, old_element(p, c, at)));
}
