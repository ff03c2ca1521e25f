// The greatest or least element, or absolute value.

#include "order.cl"

#define FIELDS(X) X(PART, PART_BYTES, key)
DEFINE_STATE

INLINE state identity(void) { return (state){LEAST}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){key_of(r, x)};
}

INLINE state combine(state a, state b) { return (state){beats(b.key, a.key) ? b.key : a.key}; }
INLINE lanes finish(const reduction *r, state s, value centre) { return flipped(r, s.key); }
