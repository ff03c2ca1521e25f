// The Euclidean norm in one pass. The squares are of elements times a power of two that follows the
// largest one so far, so they neither overflow nor vanish.

#include "reducer.cl"

#define FIELDS(X) X(PART, PART_BYTES, sum) X(PART, PART_BYTES, error) X(PART, PART_BYTES, unit)
DEFINE_STATE

INLINE state identity(void) { return (state){ZERO, ZERO, SMALLEST_NORMAL}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
#if PARTS == 2
    const scaling s = scaling_for(larger_size(x.re, x.im));
    return (state){squared_size(pair_scale(x, s.factor)), -ZERO, s.inverse};
#else
    const scaling s = scaling_for(fabs(x));
    return (state){squared_size(x * s.factor), -ZERO, s.inverse};
#endif
}

// (from / to)^2 for powers of two, but not so small that a product with it is subnormal.
INLINE lanes rescaling(lanes from, lanes to) {
    const mask lowest = AS_MASK(BY_PRECISION(0x1p-50, 0x1p-400));
    const mask ratio = AS_MASK(from) - AS_MASK(to) + AS_MASK(ONE);
    const lanes factor = AS_LANES(ratio > lowest ? ratio : lowest);
    return factor * factor;
}

INLINE state combine(state a, state b) {
    const lanes unit = at_least(a.unit, b.unit);
    const lanes for_a = rescaling(a.unit, unit), for_b = rescaling(b.unit, unit);
    state s = {a.sum * for_a, a.error * for_a + b.error * for_b, unit};
    ADD_EXACTLY(lanes, s.sum, s.error, b.sum * for_b)
    return s;
}

INLINE lanes finish(const reduction *r, state s, value centre) {
    return sqrt(corrected(s.sum, s.error)) * s.unit;
}
