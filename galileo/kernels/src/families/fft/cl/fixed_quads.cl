// The ends of a cosine transform of one length, whose quads pass through the cells of their line.

#pragma once
#include "fixed_layout.cl"
#include "quads.cl"

// A line has one more quad than these if its port's `opposite` is POINTS.
#define QUADS_EACH (POINTS / 2 / TEAM)

INLINE void place_quad(const port *p, local cell *line, int k, quad q) {
    if (p->opposite - k < POINTS) put_cell(line + (p->opposite - k), q.other, 0);
    put_cell(line + k, q.own, 0);
}

INLINE void read_quads(const port *p, global const PART *x, global const PART *factors,
                       bool is_present, local cell *line, int rank, pair *v) {
    if (is_present) {
        quad q[QUADS_EACH + 1];
        const bool has_last = rank == 0 && p->opposite == POINTS;
        UNROLL for (int i = 0; i <= QUADS_EACH; i++) {
            if (i < QUADS_EACH || has_last) q[i] = load_quad(p, x, 1, rank + i * TEAM);
        }
        UNROLL for (int i = 0; i <= QUADS_EACH; i++) {
            const int k = rank + i * TEAM;
            if (i < QUADS_EACH || has_last) place_quad(p, line, k, mixed(q[i], factors, k));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_POINT(FIRST_RADIX, i, rank) get_cell(line + rank + offset_of(FIRST_RADIX, i), v + i, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void write_quads(const port *p, global PART *y, global const PART *factors, bool is_present,
                        local cell *line, int rank, const pair *v) {
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_POINT(LAST_RADIX, i, rank) put_cell(line + rank + offset_of(LAST_RADIX, i), v[i], 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i <= QUADS_EACH; i++) {
        const int k = rank + i * TEAM;
        if (!is_present || (i == QUADS_EACH && 2 * k > p->opposite)) break;
        quad q;
        get_cell(line + k, &q.own, 0);
        get_cell(line + ((p->opposite - k) & (POINTS - 1)), &q.other, 0);
        store_quad(p, y, 1, k, mixed(q, factors, k));
    }
}
