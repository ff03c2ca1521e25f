// Loads and stores of values of the program's own type, as strided.cl describes them.

#pragma once
#include "strided.cl"

INLINE pair load_pair(global const PART *p, long stride, int count) {
    lanes re, im;
    load_parts(p, stride, count, &re, &im);
    return make_pair(re, im);
}

INLINE void store_pair(global PART *p, long stride, int count, pair z) {
    store_parts(p, stride, count, z.re, z.im);
}

#if PARTS == 2
#define load_value load_pair
#define store_value store_pair
#else
#define load_value load_real
#define store_value store_real
#endif
