// What the reductions and scans share.
//
// The operands are 0 the input, 1 the output, 2 a centre for each output, and 3 the element's
// number among those that are reduced. Dimension 0 is the innermost kept one and dimension 1 the
// innermost reduced one; the other kept ones follow, and then the other reduced ones.
//
// The lanes of a packet run either across neighbouring outputs or along the reduced dimension. A
// slot is the outputs that are worked on together, and a step is one packet of its input. When
// slots are few, each one's steps are split, and a second launch merges the partial states.

// Mirrors `Reduction` in arguments.rs.
typedef struct {
    position first;
    long slots, slots_per_row, slot_width;
    long steps, steps_per_run, steps_per_split;
    long splits;          // of the steps; while merging, the partial states of each slot
    long units_per_item;  // on a CPU: pairs of a slot and a split for each work-item
    int kept_end, ndim;
    int lanes_across;
    int team_bits;        // on a GPU: log2 of the work-items that share a slot and a split
    int stage;
    int is_flipped;       // whether to find the least and not the greatest, or all and not any
    int of_sizes;         // whether absolute values are reduced
    int takes_root;
    int stores_wide;      // whether a result of a 16-bit float type is stored as f32
    int has_centre;
    number parameter;     // a divisor, or the order of a norm
    dimension dim[MAX_DIMS + 1];
} reduction;

#define WHOLE 0
#define PARTIAL 1
#define MERGE 2

typedef VECTOR(long) indices;

#define LANE_STRIDE(r, operand)                                                                    \
    ((r)->lanes_across ? (r)->dim[0].stride[operand] : (r)->dim[1].stride[operand])
#define FETCH_AT(r, x, p, count) fetch(x, (p).at[0], LANE_STRIDE(r, 0), count)

INLINE int lanes_for(long elements) { return (int)min(elements, (long)LANES); }

#ifndef STYLE_CPU
// A work-item's place in the team that shares a slot and a split. Neighbouring work-items read
// neighbouring packets, so team-mates are `distance` apart.
typedef struct {
    long slot, split;
    int rank, distance;
} member;

INLINE member find_member(const reduction *r) {
    const uint item = get_local_id(0), slot_bits = GROUP_BITS - r->team_bits;
    const uint groups = (uint)((r->slots - 1) >> slot_bits) + 1;
    const uint split = (uint)get_group_id(0) / groups;
    const uint own = r->lanes_across ? item & ((1 << slot_bits) - 1) : item >> r->team_bits;
    const uint rank = r->lanes_across ? item >> slot_bits : item & ((1 << r->team_bits) - 1);
    member m = {((long)((uint)get_group_id(0) - split * groups) << slot_bits) + own, split,
                (int)rank, r->lanes_across ? 1 << slot_bits : 1};
    return m;
}

// The attempt with bins must spill, rather than take registers from the usual one.
#if LANES * PARTS * PART_BYTES <= 16
#define LIMIT_REGISTERS AT_MOST_REGISTERS(64)
#else
#define LIMIT_REGISTERS AT_MOST_REGISTERS(80)
#endif

// Two slots that share outputs agree on them, unless only one of them uses bins.
#define WRITTEN(slot) (BINS > 1 ? (slot).written : (slot).outputs)

// Runs attempt(1), and then attempt(BINS) if that gave true for some work-item of the group.
// Without the last barrier, PoCL 3.1 sends all work-items down the branches that the first takes.
#define WITH_BINS_IF_NEEDED(attempt)                                                               \
    local int votes;                                                                               \
    if (get_local_id(0) == 0) votes = 0;                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (attempt(1)) atomic_or(&votes, 1);                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (votes != 0) {                                                                              \
        attempt(BINS);                                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    }
#endif

// Where a slot starts, how many outputs it has, and how many of them no later slot has.
typedef struct {
    position first;
    int outputs, written;
} slot;

INLINE slot find_slot(const reduction *r, ulong number) {
    const ulong row = r->kept_end > 2 ? number / (ulong)r->slots_per_row : 0;
    long column = (number - row * r->slots_per_row) * r->slot_width, end = r->dim[0].size;
#ifndef STYLE_CPU
    // A short last slot would hold up its whole group, so it repeats some of its neighbour's work.
    const long last = max(end - r->slot_width, 0L);
    end = column < last ? last : end;
    column = min(column, last);
#endif
    slot s = {locate(advance(r->first, &r->dim[0], column), r->dim, 2, r->kept_end, row),
              (int)min(r->slot_width, r->dim[0].size - column),
              (int)min(r->slot_width, end - column)};
    return s;
}

#define EACH_BIN UNROLL for (int bin = 0; bin < BINS; bin++) if (bin < bins)

#ifdef STYLE_CPU
INLINE int packets_for(long elements) { return (int)(elements + LANES - 1) / LANES; }

// A work-item keeps SLOT_PACKETS states, so with several bins it takes a slot in parts.
#define KEPT(packet) states[(packet) * bins + bin]
#define EACH_PART_OF_SLOT(r, number, skipped)                                                      \
    ROLLED for (int skipped = 0; skipped * LANES < find_slot(r, number).outputs;                   \
                skipped += SLOT_PACKETS / BINS)

INLINE slot part_of_slot(const reduction *r, slot s, int skipped, int bins) {
    s.first = advance(s.first, &r->dim[0], skipped * LANES);
    s.outputs = s.written = min(s.outputs - skipped * LANES, SLOT_PACKETS / bins * LANES);
    return s;
}

INLINE long first_partial(const reduction *r, long split, long number) {
    return (split * r->slots + number) * packets_for(r->slot_width);
}
#endif

// Where a step starts, and how many elements are left in its run from there on.
typedef struct {
    position first;
    long left;
} step_start;

INLINE step_start find_step(const reduction *r, position first, ulong number) {
    const ulong run = r->ndim > r->kept_end ? number / (ulong)r->steps_per_run : 0;
    const long along = (number - run * r->steps_per_run) * (r->lanes_across ? 1 : LANES);
    step_start s = {locate(advance(first, &r->dim[1], along), r->dim, r->kept_end, r->ndim, run),
                    r->dim[1].size - along};
    return s;
}

// Each reducer lists the vectors of its state in FIELDS(X), as X(part type, its size, name), and
// then says DEFINE_STATE. These names stand for those of the instance.
#define state PASTE(NAME, _state)
#define identity PASTE(NAME, _identity)
#define lift PASTE(NAME, _lift)
#define combine PASTE(NAME, _combine)
#define finish PASTE(NAME, _finish)
#define blend PASTE(NAME, _blend)
#define fold PASTE(NAME, _fold)
#define state_of PASTE(NAME, _state_of)
#define needs_bins PASTE(NAME, _needs_bins)
#define read_partial PASTE(NAME, _read_partial)
#define write_partial PASTE(NAME, _write_partial)
#define centre_of PASTE(NAME, _centre_of)
#define emit PASTE(NAME, _emit)

#define DECLARE_FIELD(P, bytes, name) VECTOR(P) name;
#define DEFINE_STATE                                                                               \
    typedef struct {                                                                               \
        FIELDS(DECLARE_FIELD)                                                                      \
    } state;

#define BLEND_FIELD(P, bytes, name)                                                                \
    a.name = TO(SIGNED(bytes), lane_numbers()) < (SIGNED(bytes))count ? a.name : b.name;

#define EVEN_LANES(P, bytes, name) even.name = (VECTOR(P))(s.name.even, s.name.even);
#define ODD_LANES(P, bytes, name) odd.name = (VECTOR(P))(s.name.odd, s.name.odd);

#if IS_FLOAT
#if PARTS == 2
#define size_of complex_abs
#define real_part(z) (z).re
INLINE lanes squared_size(pair z) { return z.re * z.re + z.im * z.im; }
INLINE pair difference(pair a, pair b) { return pair_subtract(a, b); }
#else
#define size_of fabs
#define real_part(x) (x)
INLINE lanes squared_size(lanes x) { return x * x; }
INLINE lanes difference(lanes a, lanes b) { return a - b; }
#endif

// The error of a sum that is not finite is NaN.
INLINE lanes corrected(lanes sum, lanes error) { return is_finite(sum) ? sum + error : sum; }
#endif
