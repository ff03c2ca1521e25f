// The CPU skeleton of a reduction. With lanes across the outputs, a slot is many packets wide, so
// that the input is read row by row.

#include "cpu_slots.cl"
#include "states.cl"

// Reduces a split of slot `number`, from its packet `skipped` on, as far as `states` has room.
// Returns whether that must be repeated with bins.
INLINE bool PASTE(NAME, _unit)(const reduction *r, global void *out, global const void *x,
                               global const PART *centres, global state *partials,
                               SCRATCH state *states, long split, long number, int skipped,
                               int bins) {
    const slot own = part_of_slot(r, find_slot(r, number), skipped, bins);
    const int packets = packets_for(own.outputs);
    ROLLED for (int i = 0; i < packets * bins; i++) states[i] = identity();

    if (r->stage == MERGE) {
        ROLLED for (long other = 0; other < r->splits; other++) {
            const long at = first_partial(r, other, number) + skipped;
            ROLLED for (int i = 0; i < packets; i++) {
                EACH_BIN KEPT(i) = combine(KEPT(i), read_partial(partials, at + i, bin, bins));
            }
        }
    }

    state s[BINS];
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
                const bits stored = fetch_at(r, x, p, count);
                EACH_BIN {
                    KEPT(i) = combine(KEPT(i), state_of(r, stored, p, LANES, centre, bin, bins));
                }
            }
            step++;
        } else {
            const value centre = centre_of(r, centres, p, 1);
            long left = min(start.left, (last - step) * LANES);
            step += (left + LANES - 1) / LANES;
            EACH_BIN s[bin] = KEPT(0);
            ROLLED for (; left > 0; left -= LANES, p = advance(p, &r->dim[1], LANES)) {
                const int count = lanes_for(left);
                const bits stored = fetch_at(r, x, p, count);
                EACH_BIN s[bin] = combine(s[bin], state_of(r, stored, p, count, centre, bin, bins));
            }
            EACH_BIN KEPT(0) = s[bin];
        }
    }

    mask repeats = 0;
    position p = own.first;
    ROLLED for (int i = 0; i < packets; i++, p = advance(p, &r->dim[0], LANES)) {
        const int count = lanes_for(own.outputs - i * LANES);
        EACH_BIN s[bin] = KEPT(i);
        if (r->stage == PARTIAL) {
            write_partial(partials, first_partial(r, split, number) + skipped + i, s, bins);
        } else {
            EACH_BIN s[bin] = r->lanes_across ? s[bin] : fold(s[bin]);
            emit(r, out, p.at[1], r->dim[0].stride[1], count, s, centre_of(r, centres, p, count),
                 bins);
        }
        repeats |= needs_bins(s[0]);
    }
    return any_lane(repeats);
}

kernel GROUP_OF(1) void NAME(global void *out, global const void *x, global const PART *centres,
                             global state *partials, reduction job) {
    SCRATCH state states[SLOT_PACKETS];
    const reduction *r = &job;
    const long splits = r->stage == MERGE ? 1 : r->splits;
    const long first = get_group_id(0) * r->units_per_item;
    const long end = min(first + r->units_per_item, r->slots * splits);

    ROLLED for (long unit = first; unit < end; unit++) {
        const long split = splits > 1 ? unit / r->slots : 0, number = unit - split * r->slots;
        if (!PASTE(NAME, _unit)(r, out, x, centres, partials, states, split, number, 0, 1))
            continue;
#if BINS > 1
        EACH_PART_OF_SLOT(r, number, skipped) {
            PASTE(NAME, _unit)(r, out, x, centres, partials, states, split, number, skipped, BINS);
        }
#endif
    }
}
