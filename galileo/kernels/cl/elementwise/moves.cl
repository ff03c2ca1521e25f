// Choosing between elements, and picking them by index. Only their size matters.

#if BYTES == 16
typedef ulong2 element;

INLINE bits choose(bits_1 condition, bits x, bits y) {
    const mask holds = TO(long, condition != (uchar)0);
    return make_bits_16(holds ? x.re : y.re, holds ? x.im : y.im);
}
#else
typedef PART element;

INLINE bits choose(bits_1 condition, bits x, bits y) {
    return TO(MASK_PART, condition != (uchar)0) ? x : y;
}
#endif

// Mirrors `Lookup` in families/elementwise.rs: the axis of `x` that the indices run along.
typedef struct {
    long size, stride;
    long wraps;  // whether a negative index counts from the end
} lookup;

INLINE element look_up(global const element *x, long at, long index, lookup axis) {
    index += index < 0 && axis.wraps ? axis.size : 0;
    return (ulong)index < (ulong)axis.size ? x[at + index * axis.stride] : (element)0;
}

// Operand 1 is the start of each line of `x` along the axis, and operand 2 holds the indices.
#ifdef STYLE_CPU
kernel GROUP_OF(1) void take_along(global element *out, global const element *x,
                                   global const long *indices, walk w, lookup axis) {
    const long first = get_group_id(0) * w.tiles_per_item;
    ROLLED for (long number = first; number < min(first + w.tiles_per_item, w.tiles); number++) {
        const tile t = find_tile(&w, number);
        ROLLED for (int row = 0; row < t.rows; row++) {
            position p = advance(t.corner, &w.dim[1], row);
            for (int column = 0; column < t.columns; column++, p = advance(p, &w.dim[0], 1)) {
                out[p.at[0]] = look_up(x, p.at[1], indices[p.at[2]], axis);
            }
        }
    }
}
#else
kernel GROUP_OF(GROUP) void take_along(global element *out, global const element *x,
                                       global const long *indices, walk w, lookup axis) {
    ROLLED for (int round = 0; round < w.in.rounds; round++) {
        const packet p = find_packet(&w, (uint)get_group_id(0) * w.in.rounds + round);
        element found[LANES];
        UNROLL for (int i = 0; i < LANES; i++) {
            const long at = p.first.at[1] + i * p.stride[1], index = p.first.at[2] + i * p.stride[2];
            found[i] = i < p.count ? look_up(x, at, indices[index], axis) : (element)0;
        }
        UNROLL for (int i = 0; i < LANES; i++) {
            if (i < p.count) out[p.first.at[0] + i * p.stride[0]] = found[i];
        }
    }
}
#endif
