// The GPU transform for lines of any smooth length that fit in local memory, and ports of any form.

#pragma once
#include "gpu_lines.cl"
#include "registers.cl"

#define PASS_OF(radix)                                                                             \
    case radix: pass_##radix(&job, &s, &t, p, in, out, reads, writes); break;

kernel void NAME(PARAMETERS, local cell *memory, fft_job job) {
    AT_MOST_REGISTERS(REGISTERS);
#if FIXED_CELLS
    local cell fixed[FIXED_CELLS];
    memory = fixed;
#endif
    const schedule s = schedule_in(table, &job);
    const long first = get_group_id(0) * (long)job.together;
    const int count = (int)min(job.line_count - first, (long)job.together);
    local lines *starts = (local lines *)memory;
    const tile t = {starts, (local cell *)(starts + job.together), count, job.pitch,
                    reciprocal_of(count)};
    const int item = get_local_id(0);
    if (item < count) starts[item] = line_at(&job, 0, first + item);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (!job.reads_directly) {
        read_lines(&job, &s, &t, in, in_factors);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ROLLED for (int i = 0; i < job.passes; i++) {
        const pass p = job.pass[i];
        const bool reads = job.reads_directly && i == 0;
        const bool writes = job.writes_directly && i == job.passes - 1;
        switch (p.radix) { FOR_EACH_RADIX(PASS_OF) }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (!job.writes_directly) write_lines(&job, &s, &t, out, out_factors);
}
