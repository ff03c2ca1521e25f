// How a CPU's work-item keeps the states of a slot of walk.cl.

#pragma once
#include "defaults/cpu.cl"
#include "walk.cl"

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
