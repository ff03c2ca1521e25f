// How many elements are not zero.

#include "reducer.cl"

#define FIELDS(X) X(long, 8, total)
DEFINE_STATE

INLINE state identity(void) { return (state){(indices)0}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){-TO(long, is_nonzero(x))};
}

INLINE state combine(state a, state b) { return (state){a.total + b.total}; }
INLINE indices finish(const reduction *r, state s, value centre) { return s.total; }
