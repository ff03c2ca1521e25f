// Sums of terms that depend on a centre, which an earlier reduction has found.
//
// With IS_POWER, the norm of any order. Its centre is the absolute value that dominates, by which
// all are divided so that no power overflows; order 1 needs none. Otherwise, the variance or the
// deviation about the mean.

#define FIELDS(X) X(PART, PART_BYTES, sum) X(PART, PART_BYTES, error)
DEFINE_STATE

INLINE state identity(void) { return (state){ZERO, ZERO}; }

INLINE state combine(state a, state b) {
    a.error += b.error;
    ADD_EXACTLY(a.sum, a.error, b.sum)
    return a;
}

#if IS_POWER

// One copy serves the whole program.
OUTLINE lanes shared_pow(lanes x, PART y) { return x == ONE ? ONE : unsigned_pow(x, (lanes)y); }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    const PART order = r->parameter.part[0];
    return (state){order == 1 ? size_of(x) : shared_pow(size_of(x) / real_part(centre), order),
                   -ZERO};
}

INLINE lanes finish(const reduction *r, state s, value centre) {
    const PART order = r->parameter.part[0];
    const lanes sum = corrected(s.sum, s.error), unit = real_part(centre);
    if (order == 1) return sum;
    return is_zero(unit) | ~is_finite(unit) ? unit : unit * shared_pow(sum, 1 / order);
}

#else

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){squared_size(difference(x, centre)), -ZERO};
}

INLINE lanes finish(const reduction *r, state s, value centre) {
    const lanes variance = corrected(s.sum, s.error) / r->parameter.part[0];
    return r->takes_root ? sqrt(variance) : variance;
}

#endif
