// Resampling by `up / down`. Result m lies at `m * down` in the upsampled signal, where only one
// phase of the taps meets samples: those whose numbers leave the same remainder by `up`.
//
// Each row of the taps is a phase, backwards. Phases from `rows.length` on lack their first tap.

#pragma once
#include "job.cl"
#if IS_CPU
#include "access.cl"
#endif

INLINE element product(global const PART *x, long x_stride, global const PART *taps, long tap_stride,
                       long count) {
    value sum = ZERO;
    long j = 0;
#if IS_CPU
    for (; j + LANES <= count; j += LANES) {
        sum = multiply_add(load_value(x + j * x_stride * PARTS, x_stride, LANES),
                           load_value(taps + j * tap_stride * PARTS, tap_stride, LANES), sum);
    }
#endif
    value rest = ZERO;
    _Pragma("unroll 4") for (; j < count; j++) {
        rest = multiply_add(value_of(((global const element *)x)[j * x_stride]),
                            value_of(((global const element *)taps)[j * tap_stride]), rest);
    }
    // Every lane of `rest` has the same sum, and their number is a power of two.
    return element_of(sum) + element_of(rest) * ((PART)1 / LANES);
}

// A task is BLOCK results of a row, in which the work-items of its group take turns.
kernel void filter_polyphase(global PART *out, global const PART *x, global const PART *taps,
                             GIVEN(filtering, job)) {
    TAKE(filtering, job);
#if IS_CPU
    const long sharer = 0, sharers = 1, group = get_group_id(0);
    const long first = job->tasks * group / job->groups, end = job->tasks * (group + 1) / job->groups;
#else
    const long sharer = get_local_id(0), sharers = get_local_size(0);
    const long first = get_group_id(0), end = first + 1;
#endif
    const filter_axis axis = job->columns;
    const long advance = (ulong)(sharers * job->down) / job->up;
    for (long number = first; number < end; number++) {
        const task t = task_of(job, number);
        long m = t.column * BLOCK + sharer, newest = (ulong)(m * job->down) / job->up;
        long phase = m * job->down - newest * job->up;
        for (; m < min((t.column + 1) * BLOCK, axis.dim.size); m += sharers) {
            const long oldest = newest - axis.taps + 1;
            const long skipped = max(-oldest, (long)(phase >= job->rows.length));
            const long x_at = t.image.at[1] + (oldest + skipped) * axis.dim.stride[1];
            const long tap_at = t.image.at[2] + phase * job->rows.dim.stride[2] + skipped * axis.dim.stride[2];
            ((global element *)out)[t.image.at[0] + m * axis.dim.stride[0]] =
                product(x + x_at * PARTS, axis.dim.stride[1], taps + tap_at * PARTS, axis.dim.stride[2],
                        min(axis.taps, axis.length - oldest) - skipped);
            newest += advance, phase += sharers * job->down - advance * job->up;
            if (phase >= job->up) newest++, phase -= job->up;
        }
    }
}
