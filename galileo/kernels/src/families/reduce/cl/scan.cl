// Running reductions along the one reduced dimension. Where that is split, the reduction has left
// each split's state in `partials`.

#include "walk.cl"
#if IS_CPU
#include "cpu.cl"
#else
#include "gpu.cl"
#endif

// A reducer may name a cheaper form of `combine` for the lanes of one packet.
#ifndef COMBINE_LANES
#define COMBINE_LANES combine
#endif

// Each lane combined with those before it.
INLINE state prefixes(state s) {
    UNROLL for (int level = 0; level <= (LANES > 2) + (LANES > 4) + (LANES > 8); level++) {
        const int distance = 1 << level;
        state earlier;
        FIELDS(SHIFT_FIELD)
        s = blend(s, COMBINE_LANES(earlier, s), distance);
    }
    return s;
}
#undef COMBINE_LANES

// That lane in every lane.
INLINE state lane_of(state s, const int lane) {
    FIELDS(LANE_OF_FIELD)
    return s;
}

#if IS_CPU

// Scans a split of slot `number`, from its packet `skipped` on, as far as `states` has room.
// Returns whether that must be repeated with bins.
INLINE bool PASTE(NAME, _scan_unit)(const reduction *r, global void *out, global const void *x,
                                    global const state *partials, SCRATCH state *states,
                                    value none, long split, long number, int skipped, int bins) {
    const slot own = part_of_slot(r, find_slot(r, number), skipped, bins);
    const int packets = packets_for(own.outputs);
    state s[BINS];
    ROLLED for (int i = 0; i < packets; i++) {
        EACH_BIN s[bin] = identity();
        ROLLED for (long before = 0; before < split; before++) {
            const long at = first_partial(r, before, number) + skipped + i;
            EACH_BIN s[bin] = combine(s[bin], read_partial(partials, at, bin, bins));
        }
        EACH_BIN KEPT(i) = r->lanes_across || split == 0 ? s[bin] : fold(s[bin]);
    }

    mask repeats = 0;
    const long last = min((split + 1) * r->steps_per_split, r->steps);
    ROLLED for (long step = split * r->steps_per_split; step < last; step++) {
        const step_start start = find_step(r, own.first, step);
        position p = start.first;
        ROLLED for (int i = 0; i < packets; i++, p = advance(p, &r->dim[0], LANES)) {
            const int count = lanes_for(r->lanes_across ? own.outputs - i * LANES : start.left);
            const bits stored = fetch_at(r, x, p, count);
            EACH_BIN {
                const state next = state_of(r, stored, p, LANES, none, bin, bins);
                s[bin] = combine(KEPT(i), r->lanes_across ? next : prefixes(next));
            }
            emit(r, out, p.at[1], lane_stride(r, 1), count, s, none, bins);
            repeats |= needs_bins(s[0]);
            EACH_BIN KEPT(i) = r->lanes_across ? s[bin] : last_lane(s[bin]);
        }
    }
    return any_lane(repeats);
}

kernel GROUP_OF(1) void PASTE(NAME, _scan)(global void *out, global const void *x,
                                           global const PART *centres, global const state *partials,
                                           reduction job) {
    SCRATCH state states[SLOT_PACKETS];
    const reduction *r = &job;
    const long first = get_group_id(0) * r->units_per_item;
    const long end = min(first + r->units_per_item, r->slots * r->splits);
    const value none = centre_of(r, centres, r->first, 1);

    ROLLED for (long unit = first; unit < end; unit++) {
        const long split = unit / r->slots, number = unit - split * r->slots;
        if (!PASTE(NAME, _scan_unit)(r, out, x, partials, states, none, split, number, 0, 1))
            continue;
#if BINS > 1
        EACH_PART_OF_SLOT(r, number, skipped) {
            PASTE(NAME, _scan_unit)(r, out, x, partials, states, none, split, number, skipped,
                                    BINS);
        }
#endif
    }
}

#else

// The steps that a work-item takes between two exchanges with its team.
#define SCAN_STEPS 4

// A copy of the whole struct would take its padding through private memory.
#define SHARE_FIELD(P, bytes, name) shared[item].name = s.name;

// Leaves in `shared` each work-item's state combined with those of the team-mates before it.
INLINE void PASTE(NAME, _team)(local state *shared, state s, member m, int team) {
    const int item = get_local_id(0);
    ROLLED for (int level = 1;; level *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        FIELDS(SHARE_FIELD)
        barrier(CLK_LOCAL_MEM_FENCE);
        if (level >= team) break;
        if (m.rank >= level) s = combine(shared[item - level * m.distance], s);
    }
}

// Returns whether this work-item needs its group to repeat the work with bins.
INLINE bool PASTE(NAME, _scan_group)(const reduction *r, global void *out, global const void *x,
                                     global const PART *centres, global const state *partials,
                                     local state *shared, int bins) {
    const member m = find_member(r);
    const int item = get_local_id(0), team = 1 << r->team_bits;
    const int last_member = item + (team - 1 - m.rank) * m.distance;
    const bool is_active = m.slot < r->slots;
    const slot own = find_slot(r, is_active ? m.slot : 0);
    const value none = centre_of(r, centres, own.first, 1);

    state carry[BINS];
    EACH_BIN {
        state s = identity();
        ROLLED for (long before = m.rank; is_active && before < m.split; before += team) {
            s = combine(s, read_partial(partials, before * r->slots + m.slot, bin, bins));
        }
        PASTE(NAME, _team)(shared, r->lanes_across ? s : fold(s), m, team);
        carry[bin] = shared[last_member];
    }

    // This counts, since an assembler has inverted a bool that this loop carried.
    int repeats = 0;
    const long end = min((m.split + 1) * r->steps_per_split, r->steps);
    long first = m.split * r->steps_per_split;

    // In a dense row, neighbours take neighbouring packets, of LANES pieces of the row at once. The
    // team's exchange has the sums of each piece in a lane.
    const bool is_dense = bins == 1 && !r->lanes_across && r->dim[1].stride[0] == 1 && r->dim[1].stride[1] == 1;
    ROLLED for (; is_dense && first + team * LANES <= min(end, r->dim[1].size / LANES); first += team * LANES) {
        const position p = advance(own.first, &r->dim[1], (first + m.rank) * LANES);
        const bool is_whole = is_packet_aligned(x, p.at[0]);
        bits stored[LANES];
        UNROLL for (int i = 0; i < LANES; i++) {
            stored[i] = fetch_run(x, p.at[0] + i * team * LANES, LANES, is_whole);
        }
        state totals = identity();
        UNROLLED(i, LANES, {
            totals = blend(totals, lane_of(fold(state_of(r, stored[i], p, LANES, none, 0, 1)), 0), i);
        });
        PASTE(NAME, _team)(shared, totals, m, team);
        UNROLLED(i, LANES, {
            state sum = carry[0];
            if (m.rank > 0) sum = combine(sum, lane_of(shared[item - 1], i));
            sum = combine(lane_of(sum, 0), prefixes(state_of(r, stored[i], p, LANES, none, 0, 1)));
            if (is_active) emit(r, out, p.at[1] + i * team * LANES, 1, LANES, &sum, none, 1);
            repeats += any_lane(needs_bins(sum));
            carry[0] = lane_of(combine(carry[0], lane_of(shared[last_member], i)), 0);
        });
    }

    ROLLED for (; first < end; first += team * SCAN_STEPS) {
        // A work-item adds up its neighbouring steps, learns from its team what comes before them,
        // and reads them again from the cache.
        const long own_first = first + m.rank * SCAN_STEPS;
        const int steps = is_active ? clamp(end - own_first, 0L, (long)SCAN_STEPS) : 0;
        state sums[BINS];
        EACH_BIN {
            state s = identity();
            ROLLED for (int i = 0; i < steps; i++) {
                const step_start start = find_step(r, own.first, own_first + i);
                const int count = r->lanes_across ? own.outputs : lanes_for(start.left);
                const bits stored = fetch_at(r, x, start.first, count);
                s = combine(s, state_of(r, stored, start.first, count, none, bin, bins));
            }
            PASTE(NAME, _team)(shared, r->lanes_across ? s : fold(s), m, team);
            sums[bin] = m.rank > 0 ? combine(carry[bin], shared[item - m.distance]) : carry[bin];
            carry[bin] = combine(carry[bin], shared[last_member]);
        }
        ROLLED for (int i = 0; i < steps; i++) {
            const step_start start = find_step(r, own.first, own_first + i);
            const position p = start.first;
            const int count = r->lanes_across ? own.outputs : lanes_for(start.left);
            const bits stored = fetch_at(r, x, p, count);
            EACH_BIN {
                const state s = state_of(r, stored, p, count, none, bin, bins);
                sums[bin] = combine(sums[bin], r->lanes_across ? s : prefixes(s));
            }
            const int written = r->lanes_across ? outputs_to_write(own, BINS) : count;
            emit(r, out, p.at[1], lane_stride(r, 1), written, sums, none, bins);
            repeats += any_lane(needs_bins(sums[0]));
            EACH_BIN sums[bin] = r->lanes_across ? sums[bin] : last_lane(sums[bin]);
        }
    }
    return repeats != 0;
}

kernel GROUP_OF(1 << GROUP_BITS) void PASTE(NAME, _scan)(global void *out, global const void *x,
                                                         global const PART *centres,
                                                         global const state *partials,
                                                         GIVEN(reduction, job)) {
    TAKE(reduction, job);
    local state shared[1 << GROUP_BITS];
#define ATTEMPT(bins) PASTE(NAME, _scan_group)(job, out, x, centres, partials, shared, bins)
#if BINS > 1
    LIMIT_REGISTERS;
    local int votes;
    start_vote(&votes);
    if (any_vote(&votes, ATTEMPT(1))) {
        ATTEMPT(BINS);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    ATTEMPT(1);
#endif
#undef ATTEMPT
}

#endif
