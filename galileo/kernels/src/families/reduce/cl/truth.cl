// Whether any element is not zero or, flipped, whether all are.

#include "reducer.cl"

#define FIELDS(X) X(MASK_PART, PART_BYTES, found)
DEFINE_STATE

INLINE state identity(void) { return (state){(mask)0}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){is_nonzero(x) ^ (MASK_PART)(-r->is_flipped)};
}

INLINE state combine(state a, state b) { return (state){a.found | b.found}; }

INLINE mask finish(const reduction *r, state s, value centre) {
    return s.found ^ (MASK_PART)(-r->is_flipped);
}
