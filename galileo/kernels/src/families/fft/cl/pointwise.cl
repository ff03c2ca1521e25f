// The steps around transforms that take each position on its own. Here a line is one position.

#pragma once
#include "ports.cl"

// The lines from `first` on along the first dimension, as runs of the input and of the output.
INLINE void runs_at(const fft_job *job, long first, run *from, run *to) {
    const lines first_dim = job->dim[0], line = line_at(job, 0, first);
    const int count = LANES == 1 ? 1 : (int)min(first_dim.size - first % first_dim.size,
                                                (long)LANES);
    *from = (run){line.in, first_dim.in, (int)line.place, (int)first_dim.place, count};
    *to = (run){line.out, first_dim.out, (int)line.place, (int)first_dim.place, count};
}

// Each work-item takes one line on a GPU, and a share of them on a CPU.
#if IS_CPU
#define POINTWISE kernel GROUP_OF(1)
#define FIRST_LINE(item) (job.line_count * (long)(item) / job.groups)
#else
#define POINTWISE kernel
#define FIRST_LINE(item) min((long)(item), job.line_count)
#endif

#if IS_UNFOLD
// Unfolds the results of a long transform of real samples, in place or not. Position k, up to half
// of `points`, makes bins k and `points - k`.
POINTWISE void fft_unfold(PARAMETERS, fft_job job) {
    const long end = FIRST_LINE(get_global_id(0) + 1);
    for (long first = FIRST_LINE(get_global_id(0)); first < end;) {
        run from, to;
        runs_at(&job, first, &from, &to);
        from.count = to.count = (int)min(end - first, (long)from.count);
        first += from.count;

        const positions k = min(positions_of(from), (positions)job.points);
        const pair z = read_run(&job.in, in, from);
        pair mirror = read_run(&job.in, in, mirrored(&job.in, from, job.points));
        const mask is_first = TO(MASK_PART, k) == 0;
        mirror = make_pair(is_first ? z.re : mirror.re, is_first ? z.im : mirror.im);
        const folded both = fold(z, mirror, unit_root(k, 2 * job.points));
        write_run(&job.out, out, mirrored(&job.out, to, job.points),
                  scaled(conjugate(both.plus), job.out.scale));
        write_run(&job.out, out, to, scaled(both.minus, job.out.scale));
    }
}
#else
// Writes the chirp exp(-i pi m^2 / points) to a circle of `line_count` positions, or 0 from
// m = points on. m counts up from 0 before `out.end`, and back from the last position after it.
POINTWISE void fft_chirp(PARAMETERS, fft_job job) {
    const long end = FIRST_LINE(get_global_id(0) + 1);
    for (long first = FIRST_LINE(get_global_id(0)); first < end; first += LANES) {
        union {
            positions all;
            int lane[LANES];
        } squares;
        lane_array is_kept;
        for (int i = 0; i < LANES; i++) {
            const long m = first + i < job.out.end ? first + i : job.line_count - first - i;
            squares.lane[i] = (int)(m * m % (2 * (long)job.points));
            is_kept.lane[i] = m < job.points;
        }
        const pair w = unit_root(squares.all, 2 * job.points);
        const run to = {2 * first, 2, (int)first, 1, (int)min(end - first, (long)LANES)};
        write_run(&job.out, out, to, make_pair(w.re * is_kept.all, w.im * is_kept.all));
    }
}
#endif
