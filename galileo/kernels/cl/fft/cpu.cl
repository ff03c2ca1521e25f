// Stockham FFT for CPUs, for any power of two, with every lane of a vector running its own
// transform. Each work-item takes some rows and has its own scratch, which stays in cache.
//
// A row of at least LANES^2 points is "wide": lane l takes the points l, l + LANES, ..., and a
// last butterfly across the lanes joins their results. Shorter rows go one to a lane.

#if LANES == 2
#define REVERSED(v) (v).s10
#elif LANES == 4
#define REVERSED(v) (v).s3210
#elif LANES == 8
#define REVERSED(v) (v).s76543210
#else
#define REVERSED(v) (v).sfedcba9876543210
#endif

// Joins transforms of `span` points into ones of `span * radix`.
INLINE void pass(const int radix, global const pair *restrict from, global pair *restrict to,
                 int points, int span, global const PART *restrict twiddles) {
    const int butterflies = points / radix;
    for (int base = 0; base < butterflies; base += span) {
        for (int k = 0; k < span; k++) {
            pair v[16];
            UNROLL for (int r = 0; r < 8; r++) {
                if (r < radix) v[r] = from[base + k + r * butterflies];
            }
            if (span > 1) {
                UNROLL for (int r = 1; r < 8; r++) {
                    global const PART *w = twiddles + 2 * ((r - 1) * span + k);
                    if (r < radix) v[r] = pair_multiply(v[r], splat_pair(w[0], w[1]));
                }
            }
            dft(v, radix);
            UNROLL for (int r = 0; r < 8; r++) {
                if (r < radix) to[base * radix + k + r * span] = v[r];
            }
        }
    }
}

// Transforms `*data` lane by lane, going back and forth between it and `*spare`.
INLINE void run_passes(const transforms *t, global pair **data, global pair **spare, int points,
                       global const PART *twiddles) {
    for (int i = 0, span = 1; span < points; i++) {
        const int radix = t->radix[i];
        if (radix == 8) pass(8, *data, *spare, points, span, twiddles);
        if (radix == 4) pass(4, *data, *spare, points, span, twiddles);
        if (radix == 2) pass(2, *data, *spare, points, span, twiddles);
        global pair *result = *spare;
        *spare = *data;
        *data = result;
        twiddles += 2 * (radix - 1) * span;
        span *= radix;
    }
}

// Transposes the LANES x LANES matrix whose rows are v. Each round moves one index bit.
INLINE void transpose(pair *v) {
    UNROLL for (int round = 1; round < LANES; round *= 2) {
        pair next[LANES];
        UNROLL for (int i = 0; i < LANES / 2; i++) {
            pair a = v[2 * i], b = v[2 * i + 1];
            next[i] = make_pair((lanes)(a.re.even, b.re.even), (lanes)(a.im.even, b.im.even));
            next[i + LANES / 2] =
                make_pair((lanes)(a.re.odd, b.re.odd), (lanes)(a.im.odd, b.im.odd));
        }
        UNROLL for (int i = 0; i < LANES; i++) v[i] = next[i];
    }
}

// Turns the half-length transform, held as separate parts, into the bins of a real one.
INLINE void finish_wide_real(const transforms *t, global PART *re, global PART *im,
                             global const PART *twiddles, global PART *out) {
    const int points = t->points;
    const number scale = t->scale;
    re[points] = re[0];
    im[points] = im[0];
    for (int k = 0; k < points; k += LANES) {
        const int opposite = points - k - (LANES - 1);
        pair z = make_pair(LOAD_VECTOR(PART, re + k), LOAD_VECTOR(PART, im + k));
        pair mirror = make_pair(REVERSED(LOAD_VECTOR(PART, re + opposite)),
                                REVERSED(LOAD_VECTOR(PART, im + opposite)));
        pair bin = real_bin(z, mirror, load_pair(twiddles + 2 * k, 1, LANES));
        store_pair(out + 2 * k, 1, LANES, scaled(bin, scale));
    }
    store_pair(out + 2 * points, 1, 1, scaled(last_real_bin(splat_pair(re[0], im[0])), scale));
}

kernel GROUP_OF(1) void fft_wide(global PART *out, global const PART *in,
                                 global const PART *twiddles, global pair *scratch, transforms t) {
    const int vectors = t.points / LANES;
    const PART in_sign = t.in_sign.part[0];
    const number scale = t.scale;
    global const PART *lane_twiddles = twiddles + 2 * t.lane_twiddles;
    scratch += get_group_id(0) * 2 * (vectors + SCRATCH_GAP);

    const long first = get_group_id(0) * t.rows_per_item;
    const long end = min(first + t.rows_per_item, t.rows);
    for (long row = first; row < end; row++) {
        global const PART *x = in + t.in_offset + row * t.in_stride;
        global PART *y = out + t.out_offset + row * t.out_stride;
        global pair *data = scratch, *spare = scratch + vectors + SCRATCH_GAP;
        for (int i = 0; i < vectors; i++) {
            pair z = load_pair(x + 2 * LANES * i, 1, LANES);
            data[i] = make_pair(z.re, z.im * in_sign);
        }
        run_passes(&t, &data, &spare, vectors, twiddles);

        global PART *re = (global PART *)spare, *im = re + t.points + LANES;
        for (int k = 0; k < vectors; k += LANES) {
            pair v[16];
            UNROLL for (int i = 0; i < LANES; i++) {
                pair twiddle = load_pair(lane_twiddles + 2 * LANES * (k + i), 1, LANES);
                v[i] = pair_multiply(data[k + i], twiddle);
            }
            transpose(v);
            dft(v, LANES);
            UNROLL for (int i = 0; i < LANES; i++) {
                STORE_VECTOR(PART, re + k + i * vectors, v[i].re);
                STORE_VECTOR(PART, im + k + i * vectors, v[i].im);
            }
        }

        // Writing the row in order, not from the butterflies, keeps memory streaming.
        if (t.is_real) {
            finish_wide_real(&t, re, im, twiddles + 2 * t.real_twiddles, y);
        } else {
            for (int k = 0; k < t.points; k += LANES) {
                pair z = make_pair(LOAD_VECTOR(PART, re + k), LOAD_VECTOR(PART, im + k));
                store_pair(y + 2 * k, 1, LANES, scaled(z, scale));
            }
        }
    }
}

INLINE void scatter_pair(global PART *p, long stride, int count, pair z) {
    store_scatter(p, stride, count, z.re);
    store_scatter(p + 1, stride, count, z.im);
}

kernel GROUP_OF(1) void fft_narrow(global PART *out, global const PART *in,
                                   global const PART *twiddles, global pair *scratch,
                                   transforms t) {
    const int points = t.points;
    scratch += get_group_id(0) * 2 * (points + SCRATCH_GAP);

    const long first = get_group_id(0) * t.rows_per_item;
    const long end = min(first + t.rows_per_item, t.rows);
    for (long row = first; row < end; row += LANES) {
        const int count = (int)min(end - row, (long)LANES);
        global const PART *x = in + t.in_offset + row * t.in_stride;
        global PART *y = out + t.out_offset + row * t.out_stride;
        global pair *data = scratch, *spare = scratch + points + SCRATCH_GAP;
        for (int k = 0; k < points; k++) {
            data[k] = make_pair(load_gather(x + 2 * k, t.in_stride, count),
                                load_gather(x + 2 * k + 1, t.in_stride, count) * t.in_sign.part[0]);
        }
        run_passes(&t, &data, &spare, points, twiddles);

        for (int k = 0; k < points; k++) {
            pair z = data[k];
            if (t.is_real) {
                global const PART *w = twiddles + 2 * (t.real_twiddles + k);
                z = real_bin(z, data[k ? points - k : 0], splat_pair(w[0], w[1]));
            }
            scatter_pair(y + 2 * k, t.out_stride, count, scaled(z, t.scale));
        }
        if (t.is_real) {
            scatter_pair(y + 2 * points, t.out_stride, count,
                         scaled(last_real_bin(data[0]), t.scale));
        }
    }
}
