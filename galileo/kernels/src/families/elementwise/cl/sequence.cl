// Writes start + i step for each i, in 64-bit integers or in the device's widest float.

#pragma once
#include "convert.cl"

// Mirrors `Sequence` in arguments.rs.
typedef struct {
    long offset, stride, count;
    long packets_per_item;
    long is_integer;
    number start, step;
} sequence;

#if HAS_FP64
#define WIDEST double
#define AS_WIDEST(x) as_double((x).bits[0])
#else
#define WIDEST float
#define AS_WIDEST(x) as_float((uint)(x).bits[0])
#endif

kernel void fill_sequence(global void *out, sequence s) {
    const long first = get_global_id(0) * s.packets_per_item * LANES;
    const long end = min(first + s.packets_per_item * LANES, s.count);
    ROLLED for (long i = first; i < end; i += LANES) {
        const bits_8 index = AS(ulong, lane_numbers() + i);
        const VECTOR(WIDEST) step = (VECTOR(WIDEST))AS_WIDEST(s.step);
        // Two roundings, as in NumPy.
        const VECTOR(WIDEST) distance = fma(TO(WIDEST, index), step, (VECTOR(WIDEST))0);
        const bits_8 whole = index * s.step.bits[0] + s.start.bits[0];
        const lanes x = !s.is_integer ? PASTE(from_, WIDEST)(distance + AS_WIDEST(s.start))
                                      : from_long(AS(long, whole));
        PASTE(put_, BYTES)(out, s.offset + i * s.stride, s.stride, (int)min(end - i, (long)LANES),
                           encode(x));
    }
}
