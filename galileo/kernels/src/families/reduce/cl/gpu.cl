// The GPU skeleton of a reduction. A team takes turns at the steps, and then combines its states
// in a fixed tree, so a result does not depend on timing.

#include "gpu_teams.cl"
#include "states.cl"

#define IN_FLIGHT 4

// Returns whether this work-item needs its group to repeat the work with bins.
INLINE bool PASTE(NAME, _group)(const reduction *r, global void *out, global const void *x,
                                global const PART *centres, global state *partials,
                                local state *shared, int bins) {
    const member m = find_member(r);
    const int team = 1 << r->team_bits;
    const bool is_active = m.slot < r->slots;
    // It is found again after the fast loop, which would otherwise spill registers to keep it.
    slot own = find_slot(r, is_active ? m.slot : 0);
    const value centre = centre_of(r, centres, own.first, own.outputs);

    state s[BINS];
    EACH_BIN s[bin] = identity();
    if (is_active && r->stage == MERGE) {
        ROLLED for (int split = m.rank; split < r->splits; split += team) {
            const long at = split * r->slots + m.slot;
            EACH_BIN s[bin] = combine(s[bin], read_partial(partials, at, bin, bins));
        }
    } else if (is_active) {
        long step = m.split * r->steps_per_split + m.rank;
        const long end = min((m.split + 1) * r->steps_per_split, r->steps);

        // Contiguous packets of a single run. Each is fetched several turns early: ptxas moves
        // a load down to its use, unless that is in a later iteration.
        if (bins == 1 && r->ndim == r->kept_end && lane_stride(r, 0) == 1) {
            const int count = r->lanes_across ? own.outputs : LANES;
            const int stride = r->lanes_across ? team : team * LANES;
            const long pitch = stride * r->dim[1].stride[0];
            const long full_steps = r->lanes_across ? r->steps : r->dim[1].size / LANES;
            int turns = (int)max((min(end, full_steps) - step + team - 1) >> r->team_bits, 0L);
            position p = advance(own.first, &r->dim[1], step * (r->lanes_across ? 1 : LANES));
            step += (long)turns * team;

            long next = p.at[0];
            const bool is_whole = count == LANES && is_packet_aligned(x, next) && pitch % LANES == 0;
            bits stored[IN_FLIGHT];
            UNROLL for (int i = 0; i < IN_FLIGHT; i++, next += pitch) {
                if (i < turns) stored[i] = fetch_run(x, next, count, is_whole);
            }
            ROLLED for (; turns > 0; turns -= IN_FLIGHT) {
                UNROLLED(i, IN_FLIGHT, {
                    if (i < turns)
                        s[0] = combine(s[0], state_of(r, stored[i], p, LANES, centre, 0, 1));
                    if (i + IN_FLIGHT < turns) stored[i] = fetch_run(x, next, count, is_whole);
                    p = advance(p, &r->dim[1], stride);
                    next += pitch;
                });
            }
        }
        own = step < end ? find_slot(r, m.slot) : (slot){0};
        ROLLED for (; step < end; step += team) {
            const step_start start = find_step(r, own.first, step);
            const int count = r->lanes_across ? own.outputs : lanes_for(start.left);
            const bits stored = fetch_at(r, x, start.first, count);
            EACH_BIN {
                const state next = state_of(r, stored, start.first, count, centre, bin, bins);
                s[bin] = combine(s[bin], next);
            }
        }
    }

    // Each level of the tree writes other cells than the last one reads.
    const int item = get_local_id(0);
    EACH_BIN {
        if (bin > 0) barrier(CLK_LOCAL_MEM_FENCE);
        int level = team / 2;
        ROLLED for (; level * m.distance >= SHUFFLE_WIDTH; level /= 2) {
            if (m.rank >= level && m.rank < 2 * level) shared[item] = s[bin];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (m.rank < level) s[bin] = combine(s[bin], shared[item + level * m.distance]);
        }
        ROLLED for (; SHUFFLE_WIDTH > 1 && level > 0; level /= 2) {
            state other = s[bin];
            const int distance = level * m.distance;
            FIELDS(SHUFFLE_FIELD)
            s[bin] = combine(s[bin], other);
        }
    }

    if (!is_active || m.rank > 0) return false;
    own = find_slot(r, m.slot);
    if (r->stage == PARTIAL) {
        write_partial(partials, m.split * r->slots + m.slot, s, bins);
    } else {
        EACH_BIN s[bin] = r->lanes_across ? s[bin] : fold(s[bin]);
        const int count = outputs_to_write(own, BINS);
        emit(r, out, own.first.at[1], r->dim[0].stride[1], count, s, centre, bins);
    }
    return any_lane(needs_bins(s[0]));
}

kernel GROUP_OF(1 << GROUP_BITS) void NAME(global void *out, global const void *x,
                                           global const PART *centres, global state *partials,
                                           GIVEN(reduction, job)) {
    TAKE(reduction, job);
    local state shared[1 << GROUP_BITS];
#define ATTEMPT(bins) PASTE(NAME, _group)(job, out, x, centres, partials, shared, bins)
#if BINS > 1
    // With 16-byte elements, the packets in flight would spill too.
#if BYTES < 16
    LIMIT_REGISTERS;
#endif
    local int votes;
    start_vote(&votes);
    if (any_vote(&votes, ATTEMPT(1))) {
        ATTEMPT(BINS);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    // More groups keep more loads under way.
#if BYTES < 16
    AT_MOST_REGISTERS(80);
#endif
    ATTEMPT(1);
#endif
#undef ATTEMPT
}
