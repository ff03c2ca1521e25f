// The GPU transform for lines of any smooth length that fit in local memory, and ports of any form.

#pragma once
#include "gpu_lines.cl"
#include "gpu_quads.cl"
#include "registers.cl"

#define PASS_OF(radix)                                                                             \
    case radix: pass_##radix(job, r); break;

kernel void NAME(PARAMETERS, local cell *memory, GIVEN(fft_job, job)) {
    TAKE(fft_job, job);
    AT_MOST_REGISTERS(REGISTERS);
#if FIXED_CELLS
    local cell fixed[FIXED_CELLS];
    memory = fixed;
#endif
    const long first = get_group_id(0) * (long)job->together;
    const int count = (int)min(job->line_count - first, (long)job->together);
    local lines *starts = (local lines *)memory;
    const tile t = {starts, (local cell *)(starts + job->together + 1), count};
    const int item = get_local_id(0);
    if (item <= count) {
        starts[item] = line_at(job, 0, first + (item < count ? item : job->ahead));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + job->ahead + job->together <= job->line_count) {
        prefetch_lines(job, in + starts[count].in);
    }

    if (!job->reads_directly) {
        const schedule s = schedule_in(table, job);
        if (job->in.form == QUADS) read_quads(job, &s, &t, in, in_factors);
        else read_lines(job, &s, &t, in, in_factors);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ROLLED for (int i = 0; i < job->passes; i++) {
        FOR_EACH_PIECE(e, job->pass[i].shared) {
            const int2 own = piece(job->pass[i].shared, e);
            if (own.x >= count) continue;
            const route r = route_of(job, &t, i, own, table, in, out);
            switch (job->pass[i].radix) { FOR_EACH_RADIX(PASS_OF) }
        }
        if (job->writes_directly && i == job->passes - 1) return;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const schedule s = schedule_in(table, job);
    if (job->out.form == QUADS) write_quads(job, &s, &t, out, out_factors);
    else write_lines(job, &s, &t, out, out_factors);
}
