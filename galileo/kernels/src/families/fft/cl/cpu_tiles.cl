// Moves the tiles of one turn between memory and cells.

#pragma once
#include "cpu_rows.cl"

// How many points ahead neighbouring lines are prefetched.
#define AHEAD 4

// Tile t of the lines that start at `r`, which has more than LANES of them.
INLINE run tile_of(run r, int t) {
    return (run){r.at + t * LANES * r.line_stride, r.line_stride,
                 r.position + t * LANES * r.place_stride, r.place_stride,
                 min(r.count - t * LANES, LANES)};
}

// Whether memory has the points themselves, as complex numbers of the computed type.
INLINE bool is_bare(const port *p) {
    return !p->is_half && p->imaginary == 1 && p->form == PLAIN && !p->mirror;
}

OUTLINE pair read_any(const port *p, global const PART *in, global const PART *factors, run start,
                      int j) {
    return read_point(p, in, factors, start, j);
}

OUTLINE void write_any(const port *p, global PART *out, global const PART *factors, run start,
                       int k, pair z) {
    write_point(p, out, factors, start, k, z);
}

// How many points from the start of these lines are plain vectors in memory, for each full tile.
INLINE int points_in_columns(const port *p, run r) {
    const int room = min(p->end,
                         p->imaginary_count) - (r.position + r.place_stride * (r.count - 1));
    const bool has_vectors =
        is_bare(p) && r.line_stride == 2 && (!p->has_factors || r.place_stride == 1);
    return has_vectors && room > 0 ? min((room - 1) / p->step + 1, p->points) : 0;
}

INLINE void prefetch_lines(global const PART *first, int count) {
    for (int i = 0; i < 2 * count; i += 64 / PART_BYTES) PREFETCH(first + i);
}

// As read_point, for a tile of FOLDED points that are neighbours in memory, as their mirrors are.
// Gives the first point that it leaves out, and leaves out point 0, which may have bin 0.
OUTLINE int read_folded(const port *given, global const PART *in, run r, local pair *restrict cells,
                        global const ushort *restrict entries) {
    const port p = *given;
    const bool has_vectors = !p.is_half && p.imaginary == 1 && p.stride == 2 && !p.has_factors &&
                             r.count == LANES && r.line_stride == 2 && r.place_stride == 1;
    int j = 1;
    for (; has_vectors && p.real_count > p.end && r.position + j * p.step + LANES <= p.end; j++) {
        const run own = {r.at + 2L * j * p.step, 2, r.position + j * p.step, 1, LANES};
        const pair z = signed_input(&p, load_pair(in + own.at, 1, LANES));
        const long opposite = mirrored(&p, own, p.end).at - 2 * (LANES - 1);
        const pair mirror = signed_input(&p, reversed_pair(load_pair(in + opposite, 1, LANES)));
        cells[entries[j]] = fold(z, mirror, unit_root(positions_of(own), 2 * p.end)).plus;
    }
    return j;
}

OUTLINE void read_tiles(const port *p, global const PART *in, global const PART *factors, run r,
                        int points, local pair *restrict cells, int pitch,
                        global const ushort *restrict entries) {
    const int tiles = (r.count + LANES - 1) / LANES, full = r.count / LANES, present = p->points;
    for (int t = 0; t < tiles; t++) {
        local pair *tile = cells + t * pitch;
        if (p->row_points) read_rows(p, in, factors, tile_of(r, t), tile, entries);
        for (int j = present; j < points; j++) tile[entries[j]] = splat_pair(0, 0);
    }
    if (p->row_points >= present) return;
    for (int t = 0; t < tiles && p->form == FOLDED; t++) {
        local pair *tile = cells + t * pitch;
        const int done = read_folded(p, in, tile_of(r, t), tile, entries);
        for (int j = 0; j < present; j = j ? j + 1 : done) {
            tile[entries[j]] = read_any(p, in, factors, tile_of(r, t), j);
        }
    }
    if (p->form == FOLDED) return;

    const int columns = points_in_columns(p, r), step = p->step;
    const long stride = step * p->stride;
    const PART sign = p->scale.part[1];
    const bool has_factors = p->has_factors;
    int j = p->row_points;
    // A wide tile is one run of memory.
    for (; stride == 2 * LANES && r.count == LANES && j < columns; j++) {
        pair z = load_pair(in + r.at + j * 2 * LANES, 1, LANES);
        z.im *= sign;
        const long position = r.position + j * step;
        if (has_factors) z = pair_multiply(z, load_pair(factors + 2 * position, 1, LANES));
        cells[entries[j]] = z;
    }
    for (; j < present; j++) {
        global const PART *x = in + r.at + j * stride;
        if (j + AHEAD < columns) prefetch_lines(x + AHEAD * stride, r.count);
        local pair *cell = cells + entries[j];
        int t = 0;
        for (; t < full && j < columns; t++) {
            pair z = load_pair(x + 2 * LANES * t, 1, LANES);
            z.im *= sign;
            const long position = r.position + j * step + LANES * t;
            if (has_factors) z = pair_multiply(z, load_pair(factors + 2 * position, 1, LANES));
            cell[t * pitch] = z;
        }
        for (; t < tiles; t++) cell[t * pitch] = read_any(p, in, factors, tile_of(r, t), j);
    }
}

OUTLINE void write_tiles(const port *p, global PART *out, global const PART *factors, run r,
                         local const pair *restrict cells, int pitch,
                         global const ushort *restrict exits) {
    const int tiles = (r.count + LANES - 1) / LANES, full = r.count / LANES, present = p->points;
    for (int t = 0; t < tiles && p->row_points; t++) {
        write_rows(p, out, factors, tile_of(r, t), cells + t * pitch, exits);
    }
    if (p->row_points >= present) return;

    const int columns = points_in_columns(p, r), step = p->step;
    const long stride = step * p->stride;
    const number scale = p->scale;
    const bool has_factors = p->has_factors;
    for (int k = p->row_points; k < present; k++) {
        global PART *y = out + r.at + k * stride;
        if (k + AHEAD < columns) prefetch_lines(y + AHEAD * stride, r.count);
        const int exit = exits[k];
        int t = 0;
        for (; t < full && k < columns; t++) {
            pair z = result_at(cells + t * pitch, exit);
            const long position = r.position + k * step + LANES * t;
            if (has_factors) {
                z = pair_multiply(conjugate(z), load_pair(factors + 2 * position, 1, LANES));
            }
            store_pair(y + 2 * LANES * t, 1, LANES, scaled(z, scale));
        }
        for (; t < tiles; t++) {
            write_any(p, out, factors, tile_of(r, t), k, result_at(cells + t * pitch, exit));
        }
    }
}

INLINE void transpose_pairs(pair *v) {
    lanes re[LANES], im[LANES];
    UNROLL for (int i = 0; i < LANES; i++) re[i] = v[i].re, im[i] = v[i].im;
    transpose(re);
    transpose(im);
    UNROLL for (int i = 0; i < LANES; i++) v[i] = make_pair(re[i], im[i]);
}

// Joins the lanes of a wide tile, which has had every LANES-th point of one sequence in each lane.
// LANES neighbouring results of each lane give in v[i] those of the sequence, `i * points` later.
INLINE void join_lanes(pair *v, local const pair *cells, global const ushort *exits,
                       global const pair *twiddles) {
    UNROLL for (int i = 0; i < LANES; i++) v[i] = pair_multiply(cells[exits[i]], twiddles[i]);
    transpose_pairs(v);
    PASTE(dft_, LANES)(v);
}

OUTLINE void write_wide(const port *p, global PART *out, global const PART *factors, run r,
                        int points, local const pair *restrict cells,
                        global const ushort *restrict exits, global const pair *restrict twiddles) {
    const int plain = is_bare(p) && r.line_stride == 2 ? min(p->end, p->imaginary_count) : 0;
    const int end = p->end;
    const bool has_factors = p->has_factors;
    const number scale = p->scale;
    FOR_EACH_BLOCK(k, points, LANES) {
        pair v[LANES];
        join_lanes(v, cells, exits + k, twiddles + k);
        UNROLL for (int i = 0; i < LANES; i++) {
            const int at = k + i * points;
            pair z = v[i];
            if (at + LANES <= plain) {
                if (has_factors) {
                    z = pair_multiply(conjugate(z), load_pair(factors + 2 * at, 1, LANES));
                }
                store_pair(out + r.at + 2 * at, 1, LANES, scaled(z, scale));
            } else if (at < end) {
                const run start = {r.at + k * r.line_stride, r.line_stride, k, 1, LANES};
                write_any(p, out, factors, start, i, z);
            }
        }
    }
}

// Memory that the passes prefetch bit by bit, so that it moves while they compute: the next input,
// and this output.
typedef struct {
    global const char *in, *out;
    int left, each;  // bytes of both: in all, and for each butterfly
} prefetcher;

INLINE void prefetch_some(prefetcher *w) {
    for (const int until = max(w->left - w->each, 0); w->left > until; w->left -= 64) {
        PREFETCH(w->in);
        PREFETCH(w->out);
        w->in += 64, w->out += 64;
    }
}
