// Sums and extremes of the segments of a tile, in a fixed order.
//
// Such an instruction has FOLD_ flags in field 1 and its output in field 2. Indices go to the
// output after that one. A partial sum is two numbers, since it keeps its rounding error.

#pragma once
#include "job.cl"
#include "sums.cl"

// A sum and its error, or the greatest value so far and its place in the tile.
typedef struct {
    PART x, error;
    int index;
} folded;

#if IS_CPU
#define TILE_SPACE SCRATCH
#else
#define TILE_SPACE local
#endif

INLINE folded fold_start(uint flags) {
    folded f = {flags & FOLD_SUM ? (PART)0 : -(PART)INFINITY, 0, INT_MAX};
    return f;
}

// The first NaN wins, and so does the first of equals. Without an index, +0 is more than -0.
INLINE folded fold_pair(uint flags, folded a, folded b) {
    if (flags & FOLD_SUM) {
        a.error += b.error;
        ADD_EXACTLY(PART, a.x, a.error, b.x)
        return a;
    }
    const bool is_tie = b.x == a.x || (a.x != a.x && b.x != b.x);
    const bool wins_tie = flags & FOLD_INDEX ? b.index < a.index : signbit(a.x) != 0;
    return (is_tie ? wins_tie : b.x > a.x || b.x != b.x) ? b : a;
}

INLINE folded fold_element(uint flags, folded a, PART x, int index) {
    folded b = {flags & FOLD_LEAST ? -x : x, 0, index};
    return fold_pair(flags, a, b);
}

// A sum that is not finite may only have overflowed in the order in which it was added.
INLINE bool needs_bins(uint flags, folded f) {
    return flags & FOLD_SUM && !(fabs(f.x + f.error) < INFINITY);
}

// The sum of the elements from `first` up to `end`, through the bins of sums.cl. A piece of a sum
// that stays in range can reach twice the largest number, and then x and error each hold half.
INLINE folded binned_sum(TILE_SPACE const PART *x, int stride, int first, int end) {
    folded small = fold_start(FOLD_SUM), large = small;
    ROLLED for (int e = first; e < end && large.x == large.x; e++) {
        const PART term = x[e * stride];
        small = fold_element(FOLD_SUM, small, SHARE_OF(PART, term, SMALL_BIN), e);
        large = fold_element(FOLD_SUM, large, SHARE_OF(PART, term, LARGE_BIN), e);
    }
    if (!isfinite(large.x)) return large;
    JOIN_BINS(PART, small.x, small.error, large.x, large.error)
    if (isfinite(small.x + small.error)) return small;
    const PART halved = (large.x + large.error) / 2;
    small.x = halved * LARGE_UNIT;
    small.error = ((large.x - halved) + large.error) * LARGE_UNIT;
    return small;
}

INLINE PART fold_value(uint flags, folded f) {
    if (flags & FOLD_SUM) return f.x + (isfinite(f.x) ? f.error : 0);
    return flags & FOLD_LEAST ? -f.x : f.x;
}

// Stores the result of segment `s` of tile `number`.
INLINE void fold_finish(const job *j, uint word, global void *values, global void *indices,
                        uint number, tile t, int s, folded f) {
    const uint flags = field_of(word, 1), k = field_of(word, 2);
    const long result = (ulong)number * (j->length / j->segment) + s;
    const place *p = &j->operand[k];
    global PART *out = (global PART *)values + p->first;
    if (flags & FOLD_SUM) {
        const PART error = isfinite(f.x) ? f.error : 0;
        if (flags & FOLD_FINAL) out[result * p->stride[0]] = f.x + error;
        else out[2 * result] = f.x, out[2 * result + 1] = error;
        return;
    }
    if (!(flags & FOLD_INDEX && flags & FOLD_FINAL))
        out[result * p->stride[0]] = flags & FOLD_LEAST ? -f.x : f.x;
    if (flags & FOLD_INDEX) {
        p++;
        const long before = (ulong)(number % j->pieces) * j->length - (long)s * j->segment;
        ((global long *)indices)[p->first + result * p->stride[0]] = before + f.index;
    }
}
