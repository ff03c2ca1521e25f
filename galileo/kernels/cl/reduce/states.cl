// What the skeletons do with a reducer's states.
//
// The instance defines NAME, HAS_CENTRE, and the name and size of the result's type as RESULT and
// RESULT_BYTES, and of the type that it computes in as WIDE and WIDE_BYTES.

// The first `count` lanes of a, and the others of b.
INLINE state blend(state a, state b, int count) {
    FIELDS(BLEND_FIELD)
    return a;
}

// The state of the packet that was fetched from `p`. Its lanes past `count` are the identity.
INLINE state state_of(const reduction *r, bits stored, position p, int count, value centre) {
    const indices index = lane_numbers() * LANE_STRIDE(r, 3) + p.at[3];
    const state s = lift(r, decode(stored), index, centre);
    return count < LANES ? blend(s, identity(), count) : s;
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
    if (r->has_centre) return load_value(centres + p.at[2] * PARTS, LANE_STRIDE(r, 2), count);
#endif
    const PART zeros[2] = {0, 0};
    return splat(zeros);
}

// Stores `count` results, `stride` apart.
INLINE void emit(const reduction *r, global void *out, long at, long stride, int count, state s,
                 value centre) {
#if IS_NARROW
    if (r->stores_wide) {
        PASTE(put_, WIDE_BYTES)(out, at, stride, count, PASTE(encode_, WIDE)(finish(r, s, centre)));
        return;
    }
#endif
    PASTE(put_, RESULT_BYTES)(out, at, stride, count, PASTE(encode_, RESULT)(finish(r, s, centre)));
}
