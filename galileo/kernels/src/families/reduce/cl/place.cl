// The number of the first greatest or least element.

#include "order.cl"

#define FIELDS(X) X(long, 8, index) X(PART, PART_BYTES, key)
DEFINE_STATE

INLINE state identity(void) { return (state){(indices)LONG_MAX, LEAST}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){index, key_of(r, x)};
}

INLINE state combine(state a, state b) {
    const mask wins = beats(b.key, a.key), loses = beats(a.key, b.key);
    const indices takes_b = TO(long, wins) | (~TO(long, loses) & (b.index < a.index));
    return (state){takes_b ? b.index : a.index, wins ? b.key : a.key};
}

INLINE indices finish(const reduction *r, state s, value centre) { return s.index; }
