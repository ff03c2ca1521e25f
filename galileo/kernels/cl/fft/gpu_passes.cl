// The steps of the GPU transform in gpu.cl. Every `const int` parameter is a constant there, so
// the loops unroll and the points stay in registers.
//
// A transform belongs to a team of work-items. Member `t` holds the points t + i * team in v[i].

typedef PASTE(PART, 2) stored_pair;

INLINE pair from_stored(stored_pair z) { return make_pair(z.x, z.y); }
INLINE stored_pair to_stored(pair z) { return (stored_pair)(z.re, z.im); }

// Local memory holds 8-byte cells: a whole f32 point, or one part of an f64 point at a time.
// That keeps 4096 points inside the 32 KB that every OpenCL GPU has.
#if PART_BYTES == 4
typedef float2 cell;
#else
typedef double cell;
#endif

// Spreads cells 16 apart, which a radix-16 pass writes together, over different banks.
INLINE int swizzled(int index) { return index ^ (index >> 4 & 15); }

// Writes v[i] at index to[i] of the group's points, then reads w[i] from index from[i].
INLINE void exchange(local cell *cells, const pair *v, const int *to, pair *w, const int *from,
                     const int held) {
    UNROLL for (int part = 0; part < PART_BYTES / 4; part++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int i = 0; i < MAX_HELD; i++) {
#if PART_BYTES == 4
            if (i < held) cells[swizzled(to[i])] = to_stored(v[i]);
#else
            if (i < held) cells[swizzled(to[i])] = part ? v[i].im : v[i].re;
#endif
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int i = 0; i < MAX_HELD; i++) {
#if PART_BYTES == 4
            if (i < held) w[i] = from_stored(cells[swizzled(from[i])]);
#else
            if (i < held && part == 0) w[i].re = cells[swizzled(from[i])];
            if (i < held && part == 1) w[i].im = cells[swizzled(from[i])];
#endif
        }
    }
}

// Joins transforms of `span` points into ones of `span * radix`. After the last pass every
// result is already where it belongs; after the others the team trades points.
INLINE void pass(pair *v, local cell *cells, int first_cell, int t,
                 global const stored_pair *restrict twiddles, const int points, const int held,
                 const int span, const int radix) {
    const int team = points / held, butterflies = held / radix;
    int to[MAX_HELD], from[MAX_HELD];
    UNROLL for (int b = 0; b < MAX_HELD / 2; b++) {
        if (b >= butterflies) continue;
        const int j = t + b * team, k = j & (span - 1);
        pair u[MAX_HELD];
        UNROLL for (int r = 0; r < MAX_HELD; r++) {
            if (r >= radix) continue;
            u[r] = v[b + r * butterflies];
            if (r > 0 && span > 1) {
                u[r] = pair_multiply(u[r], from_stored(twiddles[(r - 1) * span + k]));
            }
        }
        dft(u, radix);
        UNROLL for (int r = 0; r < MAX_HELD; r++) {
            if (r >= radix) continue;
            const int i = b + r * butterflies;
            v[i] = u[r];
            to[i] = first_cell + (j - k) * radix + k + r * span;
            from[i] = first_cell + t + i * team;
        }
    }
    if (span * radix < points) exchange(cells, v, to, v, from, held);
}
