// What a float sum adds to sum.cl if its terms can overflow the type that it computes in.
//
// Lanes, team-mates and splits each add their own terms, so their sums can overflow where the sum
// in order would not. A skeleton first adds with one state. Only if a result is not moderate does
// it repeat that piece of work with a state for each bin of sums.cl.

#include "sum.cl"

INLINE mask is_moderate_part(lanes sum, lanes error) {
    return fabs(sum) + fabs(error) < MODERATE_SUM;
}

// NaN where the large bin holds something, and otherwise 0.
INLINE lanes nan_if_used(lanes large, lanes large_error) {
    return is_zero(large) & is_zero(large_error) ? ZERO : UNDEFINED;
}

INLINE lanes finish_part(lanes sum, lanes error, lanes large, lanes large_error, PART divisor) {
    // The mean of a sum that overflows may be finite.
    const lanes in_units = corrected(large, large_error) + sum * (1 / LARGE_UNIT);
    JOIN_BINS(lanes, sum, error, large, large_error)
    const mask fits = is_finite(sum + error);
    return (fits ? sum + error : in_units) / divisor * (fits ? ONE : (lanes)LARGE_UNIT);
}

#if PARTS == 1

INLINE value share_of(value x, int bin) { return SHARE_OF(lanes, x, bin); }
INLINE mask is_moderate(state s) { return is_moderate_part(s.sum, s.error); }

// The one state for two bins, which is not moderate if it cannot stand for them.
INLINE state without_bins(state small, state large) {
    return (state){small.sum, small.error + nan_if_used(large.sum, large.error)};
}

INLINE value finish_bins(const reduction *r, state small, state large) {
    return finish_part(small.sum, small.error, large.sum, large.error, r->parameter.part[0]);
}

#else

INLINE value share_of(value z, int bin) {
    return make_pair(SHARE_OF(lanes, z.re, bin), SHARE_OF(lanes, z.im, bin));
}

INLINE mask is_moderate(state s) {
    return is_moderate_part(s.re, s.re_error) & is_moderate_part(s.im, s.im_error);
}

INLINE state without_bins(state small, state large) {
    return (state){small.re, small.im, small.re_error + nan_if_used(large.re, large.re_error),
                   small.im_error + nan_if_used(large.im, large.im_error)};
}

INLINE value finish_bins(const reduction *r, state small, state large) {
    const PART divisor = r->parameter.part[0];
    return make_pair(finish_part(small.re, small.re_error, large.re, large.re_error, divisor),
                     finish_part(small.im, small.im_error, large.im, large.im_error, divisor));
}

#endif
