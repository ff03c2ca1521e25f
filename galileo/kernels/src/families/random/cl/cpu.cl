// The CPU skeleton that fills an output with blocks. A work-item takes a run of packets.

#include "philox.cl"

kernel GROUP_OF(1) void NAME(global void *out, global const void *a, global const void *b, draws d) {
    global void *start = (global UNSIGNED(BYTES) *)out + d.offset;
    const long first = get_group_id(0) * d.packets_per_item * LANES;
    const long end = min(first + d.packets_per_item * LANES, (d.count - 1) / PER_BLOCK + 1);
    ROLLED for (long number = first; number < end; number += LANES) {
        const bits_16 x = DRAW(&d, AS(ulong, lane_numbers() + number));
        if ((number + LANES) * PER_BLOCK <= d.count) {
            put_whole_16(start, number, x);
            continue;
        }
        ulong re[LANES], im[LANES];
        VECTOR(vstore)(x.re, 0, re);
        VECTOR(vstore)(x.im, 0, im);
        ROLLED for (int i = 0; i < LANES; i++) put_part(out, &d, number + i, re[i], im[i]);
    }
}
