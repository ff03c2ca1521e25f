// The GPU skeleton of a reduction. A team takes turns at the steps, and then combines its states
// in a fixed tree, so a result does not depend on timing.

#define IN_FLIGHT 4

kernel GROUP_OF(1 << GROUP_BITS) void NAME(global void *out, global const void *x,
                                           global const PART *centres, global state *partials,
                                           reduction job) {
    local state shared[1 << GROUP_BITS];
    const reduction *r = &job;
    const member m = find_member(r);
    const int team = 1 << r->team_bits;
    const bool is_active = m.slot < r->slots;
    const slot own = find_slot(r, is_active ? m.slot : 0);
    const value centre = centre_of(r, centres, own.first, own.outputs);

    state s = identity();
    if (is_active && r->stage == MERGE) {
        ROLLED for (int split = m.rank; split < r->splits; split += team) {
            s = combine(s, partials[split * r->slots + m.slot]);
        }
    } else if (is_active) {
        long step = m.split * r->steps_per_split + m.rank;
        const long end = min((m.split + 1) * r->steps_per_split, r->steps);

        // Full contiguous packets of a single run. Each is fetched several turns early: ptxas moves
        // a load down to its use, unless that is in a later iteration.
        if (r->ndim == r->kept_end && LANE_STRIDE(r, 0) == 1 && own.outputs == r->slot_width) {
            const int stride = r->lanes_across ? team : team * LANES;
            const long pitch = stride * r->dim[1].stride[0];
            const long full_steps = r->lanes_across ? r->steps : r->dim[1].size / LANES;
            int turns = (int)max((min(end, full_steps) - step + team - 1) >> r->team_bits, 0L);
            position p = advance(own.first, &r->dim[1], step * (r->lanes_across ? 1 : LANES));
            step += (long)turns * team;

            bits stored[IN_FLIGHT];
            UNROLL for (int i = 0; i < IN_FLIGHT; i++) {
                if (i < turns) stored[i] = fetch(x, p.at[0] + i * pitch, 1, LANES);
            }
            ROLLED for (; turns > 0; turns -= IN_FLIGHT) {
                UNROLL for (int i = 0; i < IN_FLIGHT; i++, p = advance(p, &r->dim[1], stride)) {
                    if (i < turns) s = combine(s, state_of(r, stored[i], p, LANES, centre));
                    if (i + IN_FLIGHT < turns)
                        stored[i] = fetch(x, p.at[0] + IN_FLIGHT * pitch, 1, LANES);
                }
            }
        }
        ROLLED for (; step < end; step += team) {
            const step_start start = find_step(r, own.first, step);
            const int count = r->lanes_across ? own.outputs : lanes_for(start.left);
            s = combine(
                s, state_of(r, FETCH_AT(r, x, start.first, count), start.first, count, centre));
        }
    }

    // Each level of the tree writes other cells than the last one reads.
    const int item = get_local_id(0);
    ROLLED for (int level = team / 2; level > 0; level /= 2) {
        if (m.rank >= level && m.rank < 2 * level) shared[item] = s;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (m.rank < level) s = combine(s, shared[item + level * m.distance]);
    }

    if (!is_active || m.rank > 0) return;
    if (r->stage == PARTIAL) {
        partials[m.split * r->slots + m.slot] = s;
    } else {
        s = r->lanes_across ? s : fold(s);
        emit(r, out, own.first.at[1], r->dim[0].stride[1], own.outputs, s, centre);
    }
}
