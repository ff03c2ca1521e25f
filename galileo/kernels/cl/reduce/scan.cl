// Running sums and products along the one reduced dimension. Where that is split, the reduction has
// left each split's state in `partials`.

#ifndef prefixes
#define prefixes PASTE(NAME, _prefixes)
#define last_lane PASTE(NAME, _last_lane)

#define SHIFT_FIELD(P, bytes, name)                                                                \
    {                                                                                              \
        P from[LANES], to[LANES];                                                                  \
        VECTOR(vstore)(s.name, 0, from);                                                           \
        UNROLL for (int i = 0; i < LANES; i++) to[i] = from[i >= distance ? i - distance : i];     \
        earlier.name = VECTOR(vload)(0, to);                                                       \
    }

#define LAST_OF_FIELD(P, bytes, name)                                                              \
    {                                                                                              \
        P cells[LANES];                                                                            \
        VECTOR(vstore)(s.name, 0, cells);                                                          \
        s.name = (VECTOR(P))cells[LANES - 1];                                                      \
    }
#endif

// Each lane combined with those before it.
INLINE state prefixes(state s) {
    UNROLL for (int level = 0; level <= (LANES > 2) + (LANES > 4) + (LANES > 8); level++) {
        const int distance = 1 << level;
        state earlier;
        FIELDS(SHIFT_FIELD)
        s = blend(s, combine(earlier, s), distance);
    }
    return s;
}

INLINE state last_lane(state s) {
    FIELDS(LAST_OF_FIELD)
    return s;
}

#ifdef STYLE_CPU

kernel GROUP_OF(1) void PASTE(NAME, _scan)(global void *out, global const void *x,
                                           global const PART *centres, global const state *partials,
                                           reduction job) {
    SCRATCH state carries[SLOT_PACKETS];
    const reduction *r = &job;
    const long first = get_group_id(0) * r->units_per_item;
    const long end = min(first + r->units_per_item, r->slots * r->splits);
    const int slot_packets = (int)(r->slot_width + LANES - 1) / LANES;
    const value none = centre_of(r, centres, r->first, 1);

    ROLLED for (long unit = first; unit < end; unit++) {
        const long split = unit / r->slots, number = unit - split * r->slots;
        const slot own = find_slot(r, number);
        const int packets = (own.outputs + LANES - 1) / LANES;
        ROLLED for (int i = 0; i < packets; i++) {
            state s = identity();
            ROLLED for (long before = 0; before < split; before++) {
                s = combine(s, partials[(before * r->slots + number) * slot_packets + i]);
            }
            carries[i] = r->lanes_across || split == 0 ? s : fold(s);
        }

        const long last = min((split + 1) * r->steps_per_split, r->steps);
        ROLLED for (long step = split * r->steps_per_split; step < last; step++) {
            const step_start start = find_step(r, own.first, step);
            position p = start.first;
            ROLLED for (int i = 0; i < packets; i++, p = advance(p, &r->dim[0], LANES)) {
                const int count = lanes_for(r->lanes_across ? own.outputs - i * LANES : start.left);
                state s = state_of(r, FETCH_AT(r, x, p, count), p, LANES, none);
                s = combine(carries[i], r->lanes_across ? s : prefixes(s));
                emit(r, out, p.at[1], LANE_STRIDE(r, 1), count, s, none);
                carries[i] = r->lanes_across ? s : last_lane(s);
            }
        }
    }
}

#else

// Leaves in `shared` each work-item's state combined with those of the team-mates before it.
INLINE void PASTE(NAME, _team)(local state *shared, state s, member m, int team) {
    const int item = get_local_id(0);
    ROLLED for (int level = 1;; level *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[item] = s;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (level >= team) break;
        if (m.rank >= level) s = combine(shared[item - level * m.distance], s);
    }
}

kernel GROUP_OF(1 << GROUP_BITS) void PASTE(NAME, _scan)(global void *out, global const void *x,
                                                         global const PART *centres,
                                                         global const state *partials,
                                                         reduction job) {
    local state shared[1 << GROUP_BITS];
    const reduction *r = &job;
    const member m = find_member(r);
    const int item = get_local_id(0), team = 1 << r->team_bits;
    const int last_member = item + (team - 1 - m.rank) * m.distance;
    const bool is_active = m.slot < r->slots;
    const slot own = find_slot(r, is_active ? m.slot : 0);
    const value none = centre_of(r, centres, own.first, 1);

    state carry = identity();
    ROLLED for (long before = m.rank; is_active && before < m.split; before += team) {
        carry = combine(carry, partials[before * r->slots + m.slot]);
    }
    PASTE(NAME, _team)(shared, r->lanes_across ? carry : fold(carry), m, team);
    carry = shared[last_member];

    const long end = min((m.split + 1) * r->steps_per_split, r->steps);
    ROLLED for (long first = m.split * r->steps_per_split; first < end; first += team) {
        const bool has_step = is_active && first + m.rank < end;
        const step_start start = find_step(r, own.first, first + m.rank);
        const int count = r->lanes_across ? own.outputs : lanes_for(start.left);
        state s = identity();
        if (has_step) s = state_of(r, FETCH_AT(r, x, start.first, count), start.first, count, none);
        s = r->lanes_across ? s : prefixes(s);

        PASTE(NAME, _team)(shared, r->lanes_across ? s : last_lane(s), m, team);
        const state before = m.rank > 0 ? combine(carry, shared[item - m.distance]) : carry;
        s = combine(before, s);
        if (has_step) emit(r, out, start.first.at[1], LANE_STRIDE(r, 1), count, s, none);
        carry = combine(carry, shared[last_member]);
    }
}

#endif
