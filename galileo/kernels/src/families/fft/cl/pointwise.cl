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
#if IS_CPU
// Takes up to `count` positions from those of `from` on, in whole vectors that lie apart from their
// mirrors, if both ports have plain rows. Gives how many that is.
INLINE long unfold_vectors(const fft_job *job, global const PART *in, global PART *out, run from,
                           run to, long count) {
    const int points = job->points;
    const number scale = job->out.scale;
    const bool are_rows = job->in.is_simple && job->out.is_simple && from.line_stride == 2 &&
                          to.line_stride == 2 && from.place_stride == 1 && job->out.end > points;
    count = are_rows && from.position > 0 ? min(count, (long)points / 2 - from.position) : 0;
    long done = 0;
    for (; done + LANES <= count; done += LANES, from.position += LANES) {
        const long own = 2 * done, opposite = own + 2L * (points - 2 * from.position - (LANES - 1));
        const pair z = load_pair(in + from.at + own, 1, LANES);
        const pair mirror = reversed_pair(load_pair(in + from.at + opposite, 1, LANES));
        const folded both = fold(z, mirror, unit_root(positions_of(from), 2 * points));
        store_pair(out + to.at + opposite, 1, LANES, reversed_pair(scaled(conjugate(both.plus), scale)));
        store_pair(out + to.at + own, 1, LANES, scaled(both.minus, scale));
    }
    return done;
}
#endif

// Unfolds the results of a long transform of real samples, in place or not. Position k, up to half
// of `points`, makes bins k and `points - k`.
POINTWISE void fft_unfold(PARAMETERS, fft_job job) {
    const long end = FIRST_LINE(get_global_id(0) + 1);
    for (long first = FIRST_LINE(get_global_id(0)); first < end;) {
        run from, to;
        runs_at(&job, first, &from, &to);
#if IS_CPU
        const long done = unfold_vectors(&job, in, out, from, to, end - first);
        first += done;
        if (done) continue;
#endif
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
