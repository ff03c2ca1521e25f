// What every FFT kernel is told. A launch transforms lines of `points` complex numbers, forwards;
// an inverse transform is the forward one between two conjugations.
//
// A line is a whole sequence, or one pass's share of a long one. Its point j is at position
// `place + j * step` of the sequence. Offsets and strides count parts, not elements.

#pragma once
#include "defaults.cl"
#include "prelude.cl"

// How the points of a transform relate to what is in memory. Mirrors `Form` in arguments.rs.
#define PLAIN 0
// The transform's points are pairs of real samples, and memory has the bins from 0 to `end`.
#define FOLDED 1
// Memory has half of a spectrum, of which a transform takes re + im, or the real samples that are
// re - im of its results. That turns an inverse real transform into a forward one.
#define HARTLEY 2
// Memory has the real numbers of a cosine or sine transform: see quads.cl.
#define QUADS 3

// The input or the output. Mirrors `Port` in arguments.rs.
typedef struct {
    long offset, stride;
    long imaginary;       // the distance from a real part to its imaginary part
    number scale;         // of the two parts; an input has only a sign
    int step;
    int end;              // positions from here on read as zero, and are not written
    int real_count;       // the same for each part, in memory
    int imaginary_count;
    int points;           // how many of a line's points can lie before `end`
    int form;
    int mirror;           // if not 0, the result at k also gives the one at `mirror - k`
    int has_factors;      // multiplies inputs, or the conjugates of results, by a table
    int is_half;          // whether parts are stored as f16
    int is_simple;        // whether memory has plain, aligned complex numbers, with no factors
    int is_columnar;        // whether neighbouring lines lie closer than a line's points
    int row_points;       // how many points at the start of each line a CPU may move as rows
    int point_bytes;      // if not 0, a GPU may move every point unchecked, at this distance
    int opposite;         // for QUADS, what the numbers of a quad's two points add up to
    int quad_first[4];    // the positions of the first quad, and what each later one adds
    int quad_step[4];
} port;

// A dimension of the lines, or with `size` unused the start of one line. Mirrors `Lines`.
typedef struct {
    long size, in, out, place;
} lines;

// How a GPU's group numbers the pieces of work of its lines. Mirrors `Sharing`.
typedef struct {
    int total;
    int minor;            // how many pieces run along a line or, if `is_columnar`, across the lines
    uint reciprocal;      // 2^31 / minor, rounded up
    int is_columnar;
} sharing;

// A pass of a schedule. Mirrors `Pass`.
typedef struct {
    sharing shared;
    int radix;
    int first, count;     // its butterflies in the list
    int stride;           // the cells between a butterfly's points
    int twiddle_step;     // the distance between a butterfly's twiddles, or 0 if there are none
} pass;

// Mirrors `Job` in arguments.rs.
typedef struct {
    port in, out;
    lines dim[LINE_DIMS];
    pass pass[MAX_PASSES];
    sharing reading;      // of a GPU's moves from memory to cells, and back
    sharing writing;
    sharing prefetching;  // of the cache lines that it requests ahead
    int convolves;        // whether a CPU filters the results and transforms them again. Both ports
                          // then use the input's factors, and the output's are the filter
    long line_count, first_place;
    int ndim, points;
    int period;           // if not 0, point j is first multiplied by exp(-2 pi i j place / period)
    int together;         // the lines of a GPU group, or the tiles of a CPU work-item's turn
    int pitch;            // the cells of each of those
    int ahead;            // if not 0, how much later come the lines to prefetch: on a GPU in
                          // lines, and on a CPU in parts
    int passes;
    int entries, exits;   // where the parts of the schedule's table start, each in its own units
    int twiddles, last_twiddles;
    int has_input_bins;   // whether a whole line has the bins of real samples, to be folded first
    int has_output_bins;  // whether the results are unfolded into such bins
    int is_real;          // whether the points are real and odd in number
    int is_wide;          // whether a CPU's lanes share one sequence, and are joined at the end
    int reads_directly;   // whether a GPU's first pass reads memory itself, and its last one
    int writes_directly;  // writes it, with no stop in local memory
    int groups;
} fft_job;

typedef PASTE(PART, 2) stored_pair;

#define PARAMETERS                                                                                 \
    global PART *out, global const PART *in, global const PART *restrict table,                    \
        global const PART *restrict in_factors, global const PART *restrict out_factors

// The line with this running number in the dimensions from `first` on.
INLINE lines line_at(const fft_job *job, const int first, ulong number) {
    lines line = {0, job->in.offset, job->out.offset, job->first_place};
    UNROLL for (int d = 0; d < LINE_DIMS; d++) {
        if (d < first) continue;
        const bool is_last = d + 1 >= job->ndim;
        const ulong rest = is_last ? 0 : number / (ulong)job->dim[d].size;
        const long index = number - rest * job->dim[d].size;
        line.in += index * job->dim[d].in;
        line.out += index * job->dim[d].out;
        line.place += index * job->dim[d].place;
        if (is_last) break;
        number = rest;
    }
    return line;
}

INLINE pair scaled(pair z, number scale) {
    return make_pair(z.re * scale.part[0], z.im * scale.part[1]);
}

INLINE pair conjugate(pair z) { return make_pair(z.re, -z.im); }
INLINE pair times_minus_i(pair z) { return make_pair(z.im, -z.re); }

INLINE pair pair_at(global const PART *table, int index) {
    const stored_pair z = ((global const stored_pair *)table)[index];
    return splat_pair(z.x, z.y);
}

// A real transform of 2n samples runs as a complex one of n points. From its results z at k and
// `mirror` at n - k, and w = exp(-i pi k / n), `minus` is twice bin k and `plus` twice the
// conjugate of bin n - k. From those two bins, `plus` is point k of the way back, and `minus` the
// conjugate of point n - k.
typedef struct {
    pair plus, minus;
} folded;

INLINE folded fold(pair z, pair mirror, pair w) {
    const pair sum = pair_add(z, conjugate(mirror));
    const pair turned = times_minus_i(pair_multiply(pair_subtract(z, conjugate(mirror)), w));
    return (folded){pair_subtract(sum, turned), pair_add(sum, turned)};
}
