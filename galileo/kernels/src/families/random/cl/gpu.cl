// The GPU skeleton that fills an output with blocks. A work-item's blocks are a group apart, so
// that each of its 16-byte stores is coalesced with its neighbours'.

#include "philox.cl"

kernel GROUP_OF(GROUP) void NAME(global void *out, global const void *a, global const void *b,
                                 draws d) {
    global UNSIGNED(BYTES) *start = (global UNSIGNED(BYTES) *)out + d.offset;
    const long first = (ulong)(uint)get_group_id(0) * (LANES * GROUP) + (uint)get_local_id(0);
    const bits_16 x = DRAW(&d, AS(ulong, lane_numbers() * GROUP + first));
    ulong re[LANES], im[LANES];
    VECTOR(vstore)(x.re, 0, re);
    VECTOR(vstore)(x.im, 0, im);
    UNROLL for (int i = 0; i < LANES; i++) {
        const long number = first + i * GROUP;
        if ((size_t)start % BLOCK_BYTES == 0 && (number + 1) * PER_BLOCK <= d.count) {
            ((global ulong2 *)start)[number] = (ulong2)(re[i], im[i]);
        } else {
            put_part(out, &d, number, re[i], im[i]);
        }
    }
}
