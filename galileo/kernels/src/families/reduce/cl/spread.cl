// Sums of terms that depend on a centre, which an earlier reduction has found.
//
// With IS_POWER, the norm of any order. Its centre is the absolute value that dominates, by which
// all are divided so that no power overflows; order 1 needs none. Otherwise, the variance or the
// deviation. Its centre is the mean or, for real numbers, an estimate that the sum of the distances
// corrects.

#include "reducer.cl"

#if IS_POWER || PARTS == 2
#define FIELDS(X) X(PART, PART_BYTES, sum) X(PART, PART_BYTES, error)
#else
#define FIELDS(X)                                                                                  \
    X(PART, PART_BYTES, sum) X(PART, PART_BYTES, error)                                            \
    X(PART, PART_BYTES, drift) X(PART, PART_BYTES, drift_error)
#endif
DEFINE_STATE

INLINE state identity(void) { return (state){ZERO, ZERO}; }

INLINE state combine(state a, state b) {
    a.error += b.error;
    ADD_EXACTLY(lanes, a.sum, a.error, b.sum)
#if !IS_POWER && PARTS == 1
    a.drift_error += b.drift_error;
    ADD_EXACTLY(lanes, a.drift, a.drift_error, b.drift)
#endif
    return a;
}

#if IS_POWER

// One copy serves the whole program.
OUTLINE lanes shared_pow(lanes x, PART y) { return x == ONE ? ONE : unsigned_pow(x, (lanes)y); }

INLINE mask is_normal(lanes size) { return (size >= SMALLEST_NORMAL) & (size < INFINITE); }

// (size / unit)^order. With an order near 0, even a ratio that is out of range counts.
INLINE lanes relative_power(lanes size, lanes unit, PART order) {
    const lanes ratio = size / unit, power = shared_pow(ratio, order);
    if (fabs(order) >= 1) return power;
    const mask is_far = ~is_normal(ratio) & ~is_zero(size);
    if (!any_lane(is_far)) return power;
    return is_far ? shared_pow(size, order) / shared_pow(unit, order) : power;
}

// unit sum^(1 / order). With an order near 0, the root alone may be out of range.
INLINE lanes scaled_root(lanes sum, lanes unit, PART order) {
    const lanes root = shared_pow(sum, 1 / order);
    if (!any_lane(~is_normal(root))) return unit * root;
    const lanes fourth = shared_pow(sum, 1 / (4 * order));
    return is_normal(root) ? unit * root : unit * fourth * fourth * fourth * fourth;
}

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    const PART order = r->parameter.part[0];
    const lanes size = size_of(x);
    return (state){order == 1 ? size : relative_power(size, real_part(centre), order), -ZERO};
}

INLINE lanes finish(const reduction *r, state s, value centre) {
    const PART order = r->parameter.part[0];
    const lanes sum = corrected(s.sum, s.error), unit = real_part(centre);
    if (order == 1) return sum;
    return is_zero(unit) | ~is_finite(unit) ? unit : scaled_root(sum, unit, order);
}

#else

INLINE state lift(const reduction *r, value x, indices index, value centre) {
#if PARTS == 2
    return (state){squared_size(difference(x, centre)), -ZERO};
#else
    return (state){squared_size(x - centre), -ZERO, x - centre, -ZERO};
#endif
}

INLINE lanes finish(const reduction *r, state s, value centre) {
    lanes squares = corrected(s.sum, s.error);
#if PARTS == 1
    // An infinite element gives NaN, as its distance from the true mean would.
    const lanes drift = corrected(s.drift, s.drift_error), excess = drift / r->parameter.part[1] * drift;
    const lanes overflowed = is_finite(drift) ? squares : UNDEFINED;
    squares = is_finite(squares) ? at_least(squares - excess, ZERO) : overflowed;
#endif
    const lanes variance = squares / r->parameter.part[0];
    return r->takes_root ? sqrt(variance) : variance;
}

#endif
