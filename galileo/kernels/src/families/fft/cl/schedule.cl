// Transforms of any smooth length follow a schedule that the host lays out; see schedule.rs. Their
// passes decimate in frequency and work in place, in cells of local memory.

#pragma once
#include "quads.cl"

// A butterfly's first cell and its first twiddle.
typedef ushort2 butterfly;

// An exit with this bit holds the conjugate of its result.
#define CONJUGATED 0x8000

typedef struct {
    global const butterfly *butterflies;
    global const ushort *entries, *exits;  // the cell of each point, and of each result
    global const PART *twiddles, *last_twiddles;
} schedule;

INLINE schedule schedule_in(global const PART *table, const fft_job *job) {
    global const ushort *cells = (global const ushort *)table;
    return (schedule){(global const butterfly *)table, cells + job->entries, cells + job->exits,
                      table + job->twiddles, table + job->last_twiddles};
}

#if LANES == 1
typedef stored_pair cell;
INLINE pair from_cell(cell z) { return make_pair(z.x, z.y); }
INLINE cell to_cell(pair z) { return (cell)(z.re, z.im); }
#else
typedef pair cell;
#define from_cell(z) (z)
#define to_cell(z) (z)
#endif

INLINE pair result_at(local const cell *cells, int exit) {
    const pair z = from_cell(cells[exit & ~CONJUGATED]);
    return exit & CONJUGATED ? conjugate(z) : z;
}

// From bin k of real samples and `mirror`, bin `points - k`: in `plus` point k of the transform
// that gives the samples, and in `minus` point `points - k`. An odd number of samples has no such
// mirror, and goes the way of HARTLEY.
INLINE folded from_bins(const fft_job *job, const schedule *s, int k, pair z, pair mirror) {
    if (k == 0) z.im = mirror.im = 0;
    if (job->is_real) return (folded){make_pair(z.re + z.im, 0), make_pair(z.re - z.im, 0)};
    const folded both = fold(z, mirror, pair_at(s->last_twiddles, k));
    return (folded){both.plus, conjugate(both.minus)};
}

// From results k and `points - k` of pairs of samples: twice bin k in `minus`, and twice bin
// `points - k` in `plus`.
INLINE folded to_bins(const schedule *s, int k, pair z, pair mirror) {
    const folded both = fold(z, mirror, pair_at(s->last_twiddles, k));
    return (folded){conjugate(both.plus), both.minus};
}

// Where both are the same point, `own` counts.
INLINE void put_quad(const port *p, const schedule *s, local cell *cells, int k, quad q) {
    cells[s->entries[p->opposite - k]] = to_cell(q.other);
    cells[s->entries[k]] = to_cell(q.own);
}

// The point after the last is the first again.
INLINE quad get_quad(const fft_job *job, const schedule *s, local const cell *cells, int k) {
    const int other = job->out.opposite - k;
    return (quad){from_cell(cells[s->exits[k]]),
                  from_cell(cells[s->exits[other < job->points ? other : 0]])};
}
