// A cosine or sine transform is a complex one between two steps that reorder and mix its numbers.
// Both steps go by quads. Quad k is four real numbers in memory, at the positions that the port
// gives, and the two points k and `opposite - k`. A position outside the line reads as zero, and is
// not written. ops/fft/cosine/quads.rs derives the positions and the factors.

#pragma once
#include "job.cl"

// Two points, or four real numbers.
typedef struct {
    pair own, other;
} quad;

INLINE int position_in_quad(const port *p, int k, int part) {
    return p->quad_first[part] + k * p->quad_step[part];
}

INLINE bool is_inside(const port *p, int position) { return (uint)position < (uint)p->real_count; }

// Each of the two becomes a multiple of itself plus a multiple of the other's conjugate.
INLINE quad mixed(quad q, global const PART *factors, int k) {
    typedef PASTE(PART, 4) two_pairs;
    const two_pairs a = ((global const two_pairs *)factors)[2 * k];
    const two_pairs b = ((global const two_pairs *)factors)[2 * k + 1];
    const pair u = q.own, m = q.other;
    return (quad){make_pair(u.re * a.x - u.im * a.y + m.re * a.z + m.im * a.w,
                            u.re * a.y + u.im * a.x + m.re * a.w - m.im * a.z),
                  make_pair(m.re * b.x - m.im * b.y + u.re * b.z + u.im * b.w,
                            m.re * b.y + m.im * b.x + u.re * b.w - u.im * b.z)};
}

// Whether the quads of the line at `x` are aligned runs of four, as those of types 2 and 3 are on
// the side of the samples.
INLINE bool has_runs(const port *p, global const PART *x) {
    return p->quad_step[0] == 4 && p->stride == 1 && p->real_count % 4 == 0 &&
           (size_t)x % (4 * PART_BYTES) == 0;
}

// Quad k of the line at `x`, whose numbers lie `stride` apart, on a GPU.
#if !IS_CPU
INLINE quad load_quad(const port *p, global const PART *x, int stride, int k) {
    if (has_runs(p, x)) {
        const PASTE(PART, 4) run = ((global const PASTE(PART, 4) *)x)[k];
        return (quad){{run.x, run.z}, {run.w, run.y}};
    }
    PART parts[4];
    UNROLL for (int part = 0; part < 4; part++) {
        const int at = position_in_quad(p, k, part);
        parts[part] = is_inside(p, at) ? x[at * stride] : 0;
    }
    return (quad){{parts[0], parts[1]}, {parts[2], parts[3]}};
}

INLINE void store_quad(const port *p, global PART *y, int stride, int k, quad q) {
    const PASTE(PART, 4) all = (PASTE(PART, 4))(q.own.re, q.own.im, q.other.re, q.other.im) * p->scale.part[0];
    if (has_runs(p, y)) {
        ((global PASTE(PART, 4) *)y)[k] = all.yzxw;
        return;
    }
    const PART parts[4] = {all.x, all.y, all.z, all.w};
    UNROLL for (int part = 3; part >= 0; part--) {
        const int at = position_in_quad(p, k, part);
        if (is_inside(p, at)) y[at * stride] = parts[part];
    }
}
#endif
