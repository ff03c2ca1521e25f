// The GPU transform of one length: a line is read once and written once.

#pragma once
#include "fixed_layout.cl"
#include "ports.cl"
#if IS_COSINE
#include "fixed_quads.cl"
#endif
#include "fft_instructions.cl"
#include "registers.cl"

#define READS_COLUMNS (IS_COLUMNS || IS_TRANSPOSING)
#define IS_STRIDED (IS_COLUMNS || IS_TRANSPOSING || IS_CHIRP)

// The twiddles between the passes of a long transform, from a few roots and their products.
INLINE void twiddle_points(pair *v, int rank, int place, int period) {
    pair steps[4];
    UNROLL for (int r = 1; r < 4 && r < FIRST_RADIX; r++) {
        steps[r] = unit_root(place * offset_of(FIRST_RADIX, r), period);
    }
    pair first;
    FOR_EACH_POINT(FIRST_RADIX, i, rank) {
        const int r = i % FIRST_RADIX % 4;
        if (r == 0) first = unit_root(place * (rank + offset_of(FIRST_RADIX, i)), period);
        v[i] = pair_multiply(v[i], r ? pair_multiply(first, steps[r]) : first);
    }
}

// Gives each result's opposite number, at POINTS less its place.
INLINE void find_mirrors(const pair *v, pair *mirrors, local cell *cells, thread_coordinate own) {
    cells += own.line * PITCH;
    UNROLL for (int round = 0; round < ROUNDS; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_POINT(LAST_RADIX, i, own.rank) {
            put_cell(cells + (own.rank + offset_of(LAST_RADIX, i)), v[i], round);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_POINT(LAST_RADIX, i, own.rank) {
            const int opposite = POINTS - own.rank - offset_of(LAST_RADIX, i);
            get_cell(cells + (i == 0 && own.rank == 0 ? 0 : opposite), mirrors + i, round);
        }
    }
}

kernel GROUP_OF(LINES * TEAM) void NAME(PARAMETERS, fft_job job) {
    AT_MOST_REGISTERS(REGISTERS);
    local cell cells[LINES * PITCH];
    const thread_coordinate first = coordinate_of(READS_COLUMNS), last = coordinate_of(IS_COLUMNS);
    pair v[POINTS_PER_THREAD];

    // Teams past the last line touch no memory, but must still reach every barrier.
    const long group = (ulong)(uint)get_group_id(0) * LINES;
    const lines from = line_at(&job, 0, group + first.line);
    const int step = IS_STRIDED ? job.in.step : 1, place = IS_STRIDED ? (int)from.place : 0;
    const int present = group + first.line < job.line_count ? job.in.real_count - place : 0;
    const long in_stride = IS_STRIDED ? job.in.stride * step : 2;
    global const PART *x = in + from.in + first.rank * in_stride;
    if (!IS_COSINE && (!IS_CHIRP || job.in.is_simple)) {
        FOR_EACH_POINT(FIRST_RADIX, i, first.rank) {
            const int offset = offset_of(FIRST_RADIX, i);
            v[i] = splat_pair(0, 0);
            if ((first.rank + offset) * step < present) v[i] = pair_at(x + offset * in_stride, 0);
        }
        FOR_EACH_POINT(FIRST_RADIX, i, first.rank) v[i].im *= job.in.scale.part[1];
    }

    // Where few groups fit on a multiprocessor, memory would be idle while they compute.
    if (job.ahead && group + job.ahead + LINES <= job.line_count) {
        const int item = get_local_id(0), run = 128 / sizeof(stored_pair);
        const long line = group + job.ahead + (READS_COLUMNS ? 0 : first.line);
        global const PART *later = in + line_at(&job, 0, line).in;
        UNROLL for (int i = 0; i < POINTS; i += READS_COLUMNS ? LINES * TEAM : run * TEAM) {
            const int j = i + (READS_COLUMNS ? item : run * first.rank);
            if (j < job.in.points) prefetch_line(later + j * in_stride);
        }
    }

#if IS_COLUMNS
    if (job.period) twiddle_points(v, first.rank, present ? place : 0, job.period);
#elif IS_COSINE
    local cell *own_cells = cells + first.line * PITCH;
    read_quads(&job.in, in + from.in, in_factors, present, own_cells, first.rank, v);
#elif IS_REAL_INVERSE
    FOR_EACH_POINT(FIRST_RADIX, i, first.rank) {
        const int k = first.rank + offset_of(FIRST_RADIX, i);
        pair mirror = splat_pair(0, 0);
        if (POINTS - k < present) mirror = pair_at(in + from.in, POINTS - k);
        mirror.im *= job.in.scale.part[1];
        if (i == 0 && k == 0) v[i].im = mirror.im = 0;
        v[i] = fold(v[i], mirror, pair_at(table, POINTS - 1 + k)).plus;
    }
#elif IS_CHIRP
    if (!job.in.is_simple) {
        const run start = {from.in, 0, place, 0, group + first.line < job.line_count};
        UNROLLED(i, TURNS(FIRST_RADIX) * FIRST_RADIX, if (has_point(FIRST_RADIX, i, first.rank)) {
            const int j = first.rank + offset_of(FIRST_RADIX, i);
            v[i] = read_point(&job.in, in, in_factors, start, j);
        });
    }
    FOR_EACH_POINT(FIRST_RADIX, i, first.rank) {
        const int j = first.rank + offset_of(FIRST_RADIX, i);
        if (j < job.in.points) v[i] = pair_multiply(v[i], pair_at(in_factors, j));
    }
    PASSES;

    // The same places are in other registers when the first and the last radix differ.
    pair filtered[POINTS_PER_THREAD];
    UNROLL for (int i = 0; i < POINTS_PER_THREAD; i++) {
        const int offset = offset_of(LAST_RADIX, i);
        filtered[offset / TEAM] =
            pair_multiply(conjugate(v[i]), pair_at(out_factors, first.rank + offset));
    }
    UNROLL for (int i = 0; i < POINTS_PER_THREAD; i++) {
        v[i] = filtered[offset_of(FIRST_RADIX, i) / TEAM];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The period is 0 here. Adding it stops the compiler from keeping what it has loaded from the
    // tables in registers, for the second transform.
    table += job.period, in_factors += job.period;
#endif

    PASSES;

#if IS_REAL_FORWARD
    pair mirrors[POINTS_PER_THREAD];
    find_mirrors(v, mirrors, cells, last);
#elif IS_COSINE
    write_quads(&job.out, out + from.out, out_factors, present, own_cells, first.rank, v);
#endif
    if (IS_COSINE || group + last.line >= job.line_count) return;
    const lines to = IS_TRANSPOSING ? line_at(&job, 0, group + last.line) : from;
    const long out_stride = IS_COLUMNS || IS_CHIRP ? job.out.stride * job.out.step : 2;
    global PART *y = out + to.out + last.rank * out_stride;
#if IS_REAL_FORWARD
    if (last.rank == 0) {
        const pair z = scaled(make_pair(2 * (v[0].re - v[0].im), 0), job.out.scale);
        ((global stored_pair *)y)[POINTS] = (stored_pair)(z.re, z.im);
    }
    FOR_EACH_POINT(LAST_RADIX, i, last.rank) {
        const int k = last.rank + offset_of(LAST_RADIX, i);
        v[i] = fold(v[i], mirrors[i], pair_at(table, POINTS - 1 + k)).minus;
    }
#elif IS_CHIRP
    FOR_EACH_POINT(LAST_RADIX, i, last.rank) {
        const int k = last.rank + offset_of(LAST_RADIX, i);
        if (k < job.out.end) v[i] = pair_multiply(conjugate(v[i]), pair_at(in_factors, k));
    }
    if (!job.out.is_simple) {
        const run start = {to.out, 0, 0, 0, 1};
        UNROLLED(i, TURNS(LAST_RADIX) * LAST_RADIX, if (has_point(LAST_RADIX, i, last.rank)) {
            const int k = last.rank + offset_of(LAST_RADIX, i);
            write_point(&job.out, out, in_factors, start, k, v[i]);
        });
        return;
    }
#endif
    FOR_EACH_POINT(LAST_RADIX, i, last.rank) {
        const int offset = offset_of(LAST_RADIX, i);
        const pair z = scaled(v[i], job.out.scale);
        if (IS_CHIRP && last.rank + offset >= job.out.end) continue;
        *(global stored_pair *)(y + offset * out_stride) = (stored_pair)(z.re, z.im);
    }
}
