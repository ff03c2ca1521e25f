// The CPU skeleton of a reduction. With lanes across the outputs, a slot is many packets wide, so
// that the input is read row by row.

kernel GROUP_OF(1) void NAME(global void *out, global const void *x, global const PART *centres,
                             global state *partials, reduction job) {
    SCRATCH state states[SLOT_PACKETS];
    const reduction *r = &job;
    const long splits = r->stage == MERGE ? 1 : r->splits;
    const long first = get_group_id(0) * r->units_per_item;
    const long end = min(first + r->units_per_item, r->slots * splits);
    const int slot_packets = (int)(r->slot_width + LANES - 1) / LANES;

    ROLLED for (long unit = first; unit < end; unit++) {
        const long split = splits > 1 ? unit / r->slots : 0, number = unit - split * r->slots;
        const slot own = find_slot(r, number);
        const int packets = (own.outputs + LANES - 1) / LANES;
        ROLLED for (int i = 0; i < packets; i++) states[i] = identity();

        if (r->stage == MERGE) {
            ROLLED for (long other = 0; other < r->splits; other++) {
                global const state *partial = partials + (other * r->slots + number) * slot_packets;
                ROLLED for (int i = 0; i < packets; i++) states[i] = combine(states[i], partial[i]);
            }
        }

        long step = split * r->steps_per_split;
        const long last = r->stage == MERGE ? 0 : min(step + r->steps_per_split, r->steps);
        while (step < last) {
            const step_start start = find_step(r, own.first, step);
            position p = start.first;
            if (r->lanes_across) {
                ROLLED for (int i = 0; i < packets; i++, p = advance(p, &r->dim[0], LANES)) {
                    const int count = lanes_for(own.outputs - i * LANES);
                    PREFETCH((global const uchar *)x + (p.at[0] + r->dim[1].stride[0]) * BYTES);
                    const value centre = centre_of(r, centres, p, count);
                    const state s = state_of(r, FETCH_AT(r, x, p, count), p, LANES, centre);
                    states[i] = combine(states[i], s);
                }
                step++;
            } else {
                const value centre = centre_of(r, centres, p, 1);
                long left = min(start.left, (last - step) * LANES);
                step += (left + LANES - 1) / LANES;
                state s = states[0];
                ROLLED for (; left > 0; left -= LANES, p = advance(p, &r->dim[1], LANES)) {
                    const int count = lanes_for(left);
                    s = combine(s, state_of(r, FETCH_AT(r, x, p, count), p, count, centre));
                }
                states[0] = s;
            }
        }

        position p = own.first;
        ROLLED for (int i = 0; i < packets; i++, p = advance(p, &r->dim[0], LANES)) {
            const int count = lanes_for(own.outputs - i * LANES);
            if (r->stage == PARTIAL) {
                partials[unit * slot_packets + i] = states[i];
            } else {
                const state s = r->lanes_across ? states[i] : fold(states[i]);
                emit(r, out, p.at[1], r->dim[0].stride[1], count, s,
                     centre_of(r, centres, p, count));
            }
        }
    }
}
