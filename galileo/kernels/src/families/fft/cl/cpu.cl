// The CPU transform, for lines of any smooth length that fit in local memory. Each lane of a vector
// runs its own line, so no butterfly shuffles. A work-item takes several tiles in a turn where they
// are neighbours in memory.

#pragma once
#include "cpu_filter.cl"
#include "cpu_quads.cl"
#include "cpu_tiles.cl"

// Multiplies point j of each line by exp(-2 pi i j place / period).
OUTLINE void twiddle_tile(local pair *cells, global const ushort *entries, int points, run r,
                          int period) {
    const positions places = r.position + r.place_stride * min(LANE_NUMBERS,
                                                               (positions)(r.count - 1));
    pair steps[16];
    const int block = points > 64 ? 16 : 4;
    for (int i = 0; i < min(block, points); i++) steps[i] = unit_root(places * i, period);
    for (int j = 0; j < points; j += block) {
        const pair first = unit_root(places * j, period);
        for (int i = 0; i < min(block, points - j); i++) {
            local pair *z = cells + entries[j + i];
            *z = pair_multiply(*z, pair_multiply(first, steps[i]));
        }
    }
}

OUTLINE void fold_tile(const fft_job *job, const schedule *s, local pair *cells, bool is_input) {
    global const ushort *places = is_input ? s->entries : s->exits;
    for (int k = 0, points = job->points; 2 * k <= points; k++) {
        local pair *own = cells + places[k], *opposite = cells + places[points - k];
        const folded both = is_input ? from_bins(job, s, k, *own, *opposite)
                                     : to_bins(s, k, *own, k ? *opposite : *own);
        *opposite = is_input ? both.minus : both.plus;
        *own = is_input ? both.plus : both.minus;
    }
}

#define PASS_OF(radix)                                                                             \
    case radix: pass_##radix(tile, p, is_reversed, s->butterflies, s->twiddles, pending); break;

// In reverse, the passes take the points from the exits and leave the results at the entries.
OUTLINE void transform_tile(const fft_job *job, const schedule *s, local pair *tile,
                            bool is_reversed, prefetcher *pending) {
    for (int i = 0; i < job->passes; i++) {
        const pass p = job->pass[is_reversed ? job->passes - 1 - i : i];
        switch (p.radix) { FOR_EACH_RADIX(PASS_OF) }
    }
}

kernel GROUP_OF(1) void fft_any(PARAMETERS, local pair *cells, fft_job job) {
    const schedule s = schedule_in(table, &job);
    const int points = job.points, width = job.together * LANES;
    const lines first_dim = job.dim[0];
    const long turns_per_row = (first_dim.size + width - 1) / width;
    const long turns = job.line_count / first_dim.size * turns_per_row, item = get_group_id(0);
    const pass last = job.pass[max(job.passes - 1, 0)];
    const int prefetched_bytes = job.ahead ? min(points, job.in.points) * sizeof(pair) : 0;
    const int each = prefetched_bytes / max(last.first + last.count, 1) + 1;
    const bool has_quads = job.in.form == QUADS;
    global const pair *joining = (global const pair *)s.last_twiddles;
    local lanes *reals = (local lanes *)(cells + job.together * job.pitch);

    for (long turn = turns * item / job.groups; turn < turns * (item + 1) / job.groups; turn++) {
        const long first = turn % turns_per_row * width;
        const lines line = line_at(&job, job.ndim > 1, job.ndim > 1 ? turn / turns_per_row : 0);
        const int count = (int)min(first_dim.size - first, (long)width);
        const int place = (int)(line.place + first * first_dim.place);
        const int place_stride = (int)first_dim.place;
        const run from = {line.in + first * first_dim.in, first_dim.in, place, place_stride, count};
        const run to = {line.out + first * first_dim.out, first_dim.out, place, place_stride,
                        count};

        if (!has_quads) {
            read_tiles(&job.in, in, in_factors, from, points + job.has_input_bins, cells, job.pitch,
                       s.entries);
        }
        for (int t = 0; t * LANES < count; t++) {
            local pair *tile = cells + t * job.pitch;
            prefetcher pending = {(global const char *)(in + tile_of(from, t).at + job.ahead),
                                  (global const char *)(out + tile_of(to, t).at), prefetched_bytes,
                                  each};
            if (has_quads) read_quads(&job.in, &s, in, in_factors, tile_of(from, t), tile, reals);
            if (job.period) twiddle_tile(tile, s.entries, points, tile_of(from, t), job.period);
            if (job.has_input_bins) fold_tile(&job, &s, tile, true);
            transform_tile(&job, &s, tile, false, &pending);
            if (job.convolves) {
                if (job.is_wide) filter_wide(points, tile, s.exits, out_factors, joining);
                else filter_tile(points, tile, s.exits, out_factors);
                transform_tile(&job, &s, tile, true, &pending);
            }
            if (job.has_output_bins) fold_tile(&job, &s, tile, false);
            if (has_quads) write_quads(&job, &s, out, out_factors, tile_of(to, t), tile, reals);
        }
        if (job.convolves) {
            write_tiles(&job.out, out, in_factors, to, cells, job.pitch, s.entries);
        } else if (job.is_wide) {
            write_wide(&job.out, out, out_factors, to, points, cells, s.exits, joining);
        } else if (!has_quads) {
            write_tiles(&job.out, out, out_factors, to, cells, job.pitch, s.exits);
        }
    }
}
