// Stockham FFT for GPUs, one kernel for each length. A row is read once and written once; in
// between it stays in registers, and passes through local memory between up to three passes.
//
// The instance defines NAME, IS_REAL, POINTS (complex points), HELD (points for each work-item),
// GROUP (work-items in a group) and RADIX_1 to RADIX_3 (1 for a pass that is not needed).

kernel GROUP_OF(GROUP) void NAME(global PART *out, global const PART *in,
                                 global const stored_pair *restrict twiddles, transforms job) {
    local cell cells[POINTS > HELD ? GROUP * HELD : 1];
    const int team = POINTS / HELD;
    const int t = (uint)get_local_id(0) % team, slot = (uint)get_local_id(0) / team;
    const int first_cell = slot * POINTS;

    // Teams past the last row keep the barriers company and touch no row.
    const long row = get_group_id(0) * (GROUP / team) + slot;
    const bool active = row < job.rows;
    global const PART *x = in + job.in_offset + row * job.in_stride + 2 * t;
    global stored_pair *y = (global stored_pair *)(out + job.out_offset + row * job.out_stride) + t;

    pair v[MAX_HELD];
    if (!active) {
        UNROLL for (int i = 0; i < HELD; i++) v[i] = splat_pair(0, 0);
    } else if (IS_REAL && (size_t)x % sizeof(stored_pair) != 0) {
        UNROLL for (int i = 0; i < HELD; i++) v[i] = from_stored(vload2(i * team, x));
    } else {
        UNROLL for (int i = 0; i < HELD; i++) {
            v[i] = from_stored(((global const stored_pair *)x)[i * team]);
        }
    }
#if !IS_REAL
    UNROLL for (int i = 0; i < HELD; i++) v[i].im *= job.in_sign.part[0];
#endif

#if RADIX_1 > 1
    pass(v, cells, first_cell, t, twiddles, POINTS, HELD, 1, RADIX_1);
#endif
#if RADIX_2 > 1
    pass(v, cells, first_cell, t, twiddles + RADIX_1 - 1, POINTS, HELD, RADIX_1, RADIX_2);
#endif
#if RADIX_3 > 1
    pass(v, cells, first_cell, t, twiddles + RADIX_1 * RADIX_2 - 1, POINTS, HELD,
         RADIX_1 * RADIX_2, RADIX_3);
#endif

#if IS_REAL
    pair mirror[MAX_HELD];
#if POINTS > HELD
    int own[MAX_HELD], opposite[MAX_HELD];
    UNROLL for (int i = 0; i < HELD; i++) {
        own[i] = first_cell + t + i * team;
        opposite[i] = first_cell + ((POINTS - t - i * team) & (POINTS - 1));
    }
    exchange(cells, v, own, mirror, opposite, HELD);
#else
    UNROLL for (int i = 0; i < HELD; i++) mirror[i] = v[(HELD - i) % HELD];
#endif
    if (active && t == 0) y[POINTS] = to_stored(scaled(last_real_bin(v[0]), job.scale));
    UNROLL for (int i = 0; i < HELD; i++) {
        v[i] = real_bin(v[i], mirror[i], from_stored(twiddles[job.real_twiddles + t + i * team]));
    }
#endif

    if (active) {
        UNROLL for (int i = 0; i < HELD; i++) y[i * team] = to_stored(scaled(v[i], job.scale));
    }
}
