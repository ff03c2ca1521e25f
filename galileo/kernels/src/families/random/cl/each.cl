// The skeleton, for any device, in which each element of 8 bytes has a block and two parameters of
// its own. A work-item takes a run of packets.

#include "philox.cl"

#define PARAMETER(n, base)                                                                         \
    (d.first[n] < 0 ? repeat_8(d.parameter[n])                                                       \
                    : fetch_8(base, d.first[n] + i * d.stride[n], d.stride[n], count))

kernel void NAME(global void *out, global const void *a, global const void *b, draws d) {
    const long first = get_global_id(0) * d.packets_per_item * LANES;
    const long end = min(first + d.packets_per_item * LANES, d.count);
    ROLLED for (long i = first; i < end; i += LANES) {
        const int count = (int)min(end - i, (long)LANES);
        const bits_8 number = AS(ulong, lane_numbers() + i);
        put_8(out, d.offset + i, 1, count, DRAW(&d, number, PARAMETER(0, a), PARAMETER(1, b)));
    }
}
