// What the skeletons do with a reducer's states.

#include "walk.cl"
#include REDUCER

// The first `count` lanes of a, and the others of b.
INLINE state blend(state a, state b, int count) {
    FIELDS(BLEND_FIELD)
    return a;
}

// A bin's state of the packet that was fetched from `p`. Its lanes past `count` are the identity.
INLINE state state_of(const reduction *r, bits stored, position p, int count, value centre,
                      int bin, int bins) {
    const indices index = lane_numbers() * lane_stride(r, 3) + p.at[3];
    value x = decode(stored);
#if BINS > 1
    if (bins > 1) x = share_of(x, bin);
#endif
    const state s = lift(r, x, index, centre);
    return count < LANES ? blend(s, identity(), count) : s;
}

// The lanes for which the work must be repeated with bins.
INLINE mask needs_bins(state s) {
#if BINS > 1
    return ~is_moderate(s);
#else
    return (mask)0;
#endif
}

// A partial result always has a state for each bin.
INLINE state read_partial(global const state *partials, long at, int bin, int bins) {
#if BINS > 1
    if (bins == 1) return without_bins(partials[at * BINS], partials[at * BINS + LARGE_BIN]);
#endif
    return partials[at * BINS + bin];
}

// A copy of the whole struct would go through private memory on some GPUs.
#define WRITE_FIELD(P, bytes, name) partials[at * BINS + bin].name = own.name;

INLINE void write_partial(global state *partials, long at, const state *s, int bins) {
    UNROLL for (int bin = 0; bin < BINS; bin++) {
        const state own = bin < bins ? s[bin] : identity();
        FIELDS(WRITE_FIELD)
    }
}

// All lanes combined, in every lane.
INLINE state fold(state s) {
    LANE_LOOP for (int width = LANES; width > 1; width /= 2) {
        state even, odd;
        FIELDS(EVEN_LANES)
        FIELDS(ODD_LANES)
        s = combine(even, odd);
    }
    return s;
}

INLINE value centre_of(const reduction *r, global const PART *centres, position p, int count) {
#if HAS_CENTRE
    if (r->has_centre) return load_value(centres + p.at[2] * PARTS, lane_stride(r, 2), count);
#endif
    const PART zeros[2] = {0, 0};
    return splat(zeros);
}

#undef FINISHED
#if BINS > 1
#define FINISHED (bins > 1 ? finish_bins(r, s[SMALL_BIN], s[LARGE_BIN]) : finish(r, s[0], centre))
#else
#define FINISHED finish(r, s[0], centre)
#endif

// Stores `count` results, `stride` apart.
INLINE void emit(const reduction *r, global void *out, long at, long stride, int count,
                 const state *s, value centre, int bins) {
#if IS_NARROW
    if (r->stores_wide) {
        PASTE(put_, WIDE_BYTES)(out, at, stride, count, PASTE(encode_, WIDE)(FINISHED));
        return;
    }
#endif
    PASTE(put_, RESULT_BYTES)(out, at, stride, count, PASTE(encode_, RESULT)(FINISHED));
}
