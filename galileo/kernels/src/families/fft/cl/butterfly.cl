// dft_RADIX: the forward DFT of RADIX points held in registers, in natural order.
// Those of radix LEFT and RIGHT come before it.

#include "job.cl"

INLINE void PASTE(dft_, RADIX)(pair *v) {
    const PART roots[] = {ROOTS};
#if RADIX == 2
    const pair sum = pair_add(v[0], v[1]);
    v[1] = pair_subtract(v[0], v[1]);
    v[0] = sum;
#elif LEFT == 1
    // Opposite points share their cosines and, but for the sign, their sines.
    pair sums[RADIX / 2], differences[RADIX / 2];
    const pair first = v[0];
    UNROLL for (int j = 1; j <= RADIX / 2; j++) {
        sums[j - 1] = pair_add(v[j], v[RADIX - j]);
        differences[j - 1] = pair_subtract(v[j], v[RADIX - j]);
        v[0] = pair_add(v[0], sums[j - 1]);
    }
    UNROLL for (int k = 1; k <= RADIX / 2; k++) {
        pair even = first, odd = splat_pair(-LITERAL(0.0), -LITERAL(0.0));
        UNROLL for (int j = 1; j <= RADIX / 2; j++) {
            const PART cosine = roots[j * k % RADIX * 2], sine = roots[j * k % RADIX * 2 + 1];
            const pair sum = sums[j - 1], difference = differences[j - 1];
            even = make_pair(sum.re * cosine + even.re, sum.im * cosine + even.im);
            odd = make_pair(difference.re * sine + odd.re, difference.im * sine + odd.im);
        }
        v[k] = pair_subtract(even, times_minus_i(odd));
        v[RADIX - k] = pair_add(even, times_minus_i(odd));
    }
#else
    pair rows[RADIX];
    UNROLL for (int j = 0; j < RIGHT; j++) {
        pair column[LEFT];
        UNROLL for (int i = 0; i < LEFT; i++) {
            column[i] = v[(i * RIGHT + j * (ARE_COPRIME ? LEFT : 1)) % RADIX];
        }
        PASTE(dft_, LEFT)(column);
        UNROLL for (int i = 0; i < LEFT; i++) {
            const int k = ARE_COPRIME ? 0 : i * j;
            const pair z = column[i], w = splat_pair(roots[2 * k], roots[2 * k + 1]);
            rows[i * RIGHT + j] =
                k == 0 ? z : 4 * k == RADIX ? times_minus_i(z) : pair_multiply(z, w);
        }
    }
    UNROLL for (int i = 0; i < LEFT; i++) PASTE(dft_, RIGHT)(rows + i * RIGHT);
    UNROLL for (int k = 0; k < RADIX; k++) {
        v[k] = rows[k % LEFT * RIGHT + (ARE_COPRIME ? k % RIGHT : k / LEFT)];
    }
#endif
}
