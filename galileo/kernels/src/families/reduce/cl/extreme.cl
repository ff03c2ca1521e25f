// The greatest or least element, or absolute value.

#include "order.cl"

#define FIELDS(X) X(PART, PART_BYTES, key)
DEFINE_STATE

INLINE state identity(void) { return (state){LEAST}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){key_of(r, x)};
}

INLINE state combine(state a, state b) {
#if IS_CPU && IS_FLOAT
    // In this form, only one instruction of a running maximum waits for the last.
    const lanes larger = b.key > a.key ? b.key : a.key;
    return (state){b.key == b.key ? larger : b.key};
#else
    return (state){beats(b.key, a.key) ? b.key : a.key};
#endif
}

INLINE lanes finish(const reduction *r, state s, value centre) { return flipped(r, s.key); }
