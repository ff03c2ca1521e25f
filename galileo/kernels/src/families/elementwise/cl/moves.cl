// Choosing between elements, and picking or placing them by index. Only their size matters.

#pragma once
#include "defaults/integer.cl"
#include "walk.cl"
#if IS_CPU
#include "cpu_tiles.cl"
#endif

#if BYTES == 16
#if IS_CPU
typedef element_16 element;
#else
typedef ulong2 element;
#endif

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

// Mirrors `Lookup` in arguments.rs: the axis that the indices run along.
typedef struct {
    long size, stride;
    int wraps;   // whether a negative index counts from the end
    int places;  // whether elements go to the indices, and do not come from there
} lookup;

INLINE element look_up(global const element *x, long at, long index, lookup axis) {
    index += index < 0 && axis.wraps ? axis.size : 0;
    return (ulong)index < (ulong)axis.size ? x[at + index * axis.stride] : (element)0;
}

INLINE void place(global element *out, long at, long index, lookup axis, element x) {
    index += index < 0 && axis.wraps ? axis.size : 0;
    if ((ulong)index < (ulong)axis.size) out[at + index * axis.stride] = x;
}

// Operand 0 is the side that is not indexed, operand 1 the start of each line of the other along
// the axis, and operand 2 holds the indices.
#if IS_CPU
// Clang takes a kernel's pointer to vectors to be aligned for them, whatever their typedef says.
kernel GROUP_OF(1) void take_along(global void *out_base, global const void *x_base,
                                   global const long *indices, lookup given, walk w) {
    global element *out = out_base;
    global const element *x = x_base;
    // A store could change the argument, for all that the compiler knows.
    const lookup axis = given;
    const long first = get_group_id(0) * w.tiles_per_item;
    ROLLED for (long number = first; number < min(first + w.tiles_per_item, w.tiles); number++) {
        const tile t = find_tile(&w, number);
        const bool is_narrow = t.columns < SHORT_RUN && t.columns < t.rows;
        const int lines = is_narrow ? t.columns : t.rows, length = is_narrow ? t.rows : t.columns;
        const dimension along = is_narrow ? w.dim[1] : w.dim[0];
        ROLLED for (int line = 0; line < lines; line++) {
            position p = advance(t.corner, is_narrow ? &w.dim[0] : &w.dim[1], line);
            for (int i = 0; axis.places && i < length; i++, p = advance(p, &along, 1)) {
                place(out, p.at[1], indices[p.at[2]], axis, x[p.at[0]]);
            }
            for (int i = 0; !axis.places && i < length; i++, p = advance(p, &along, 1)) {
                out[p.at[0]] = look_up(x, p.at[1], indices[p.at[2]], axis);
            }
        }
    }
}
#else
kernel GROUP_OF(GROUP) void take_along(global element *out, global const element *x,
                                       global const long *indices, lookup axis, GIVEN(walk, w)) {
    TAKE(walk, w);
    const share s = find_share(w);
    ROLLED for (int i = 0; i < PACKETS_PER_THREAD; i++) {
        if (axis.places) {
            ROLLED for (int lane = 0; lane < min((long)LANES, (long)count_in(s, i)); lane++) {
                place(out, index_in(w, s, i, 1) + lane * stride_in(w, s, 1),
                      indices[index_in(w, s, i, 2) + lane * stride_in(w, s, 2)], axis,
                      x[index_in(w, s, i, 0) + lane * stride_in(w, s, 0)]);
            }
            continue;
        }
        element found[LANES];
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            const long at = index_in(w, s, i, 1) + lane * stride_in(w, s, 1);
            const long index = index_in(w, s, i, 2) + lane * stride_in(w, s, 2);
            found[lane] = lane < count_in(s, i) ? look_up(x, at, indices[index], axis) : (element)0;
        }
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            if (lane < count_in(s, i))
                out[index_in(w, s, i, 0) + lane * stride_in(w, s, 0)] = found[lane];
        }
    }
}
#endif
