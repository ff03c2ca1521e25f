// Loads elements of a type chosen at run time as the program's type, so that casts need one
// kernel for each destination rather than for each pair. To the skeletons, such an input has the
// size "mixed".

#pragma once
#include "walk.cl"
#include "convert.cl"
#if IS_CPU
#include "staging.cl"
#endif

#if PARTS == 2
#define CONVERT_1(name, P, x) encode(make_pair(from_##P(re_##name(x)), (lanes)0))
#define CONVERT_2(name, P, x) encode(make_pair(from_##P(re_##name(x)), from_##P(im_##name(x))))
#else
#define CONVERT_1(name, P, x) encode(from_##P(re_##name(x)))
// Only a bool is made from both parts.
#define CONVERT_2(name, P, x) encode(from_##P(re_##name(x)) | from_##P(im_##name(x)))
#endif

typedef bits bits_mixed;
INLINE bits repeat_mixed(number x) { return PASTE(repeat_, BYTES)(x); }

#define CONVERT_CASE(number, name, bytes, P, parts)                                                \
    case number: {                                                                                 \
        const bits_##bytes x = LOAD(bytes);                                                        \
        return CONVERT_##parts(name, P, x);                                                        \
    }

#if IS_CPU

#define STAGE_CASE(number, name, bytes, P, parts)                                                  \
    case number:                                                                                   \
        return prepare_##bytes(w, t, operand, base, copy);

INLINE bool prepare_mixed(const walk *w, tile t, int operand, global const void *base,
                          SCRATCH void *copy) {
    if (is_dense(w, t, operand)) return true;
    switch (w->in.source_type) { SOURCES(STAGE_CASE) }
    return false;
}

#define LOAD(bytes) read_##bytes(w, in_place, base, at, copy, i)

INLINE bits read_mixed(const walk *w, bool in_place, global const void *base, long at,
                       SCRATCH const void *copy, int i) {
    switch (w->in.source_type) {
    default:
        SOURCES(CONVERT_CASE)
    }
}

#else

#define LOAD(bytes)                                                                                \
    (is_whole ? fetch_whole_##bytes(base, at) : fetch_##bytes(base, at, stride, count))

INLINE bits fetch_converted(int source_type, bool is_whole, global const void *base, long at,
                            long stride, int count) {
    switch (source_type) {
    default:
        SOURCES(CONVERT_CASE)
    }
}

#define fetch_whole_mixed(base, at) fetch_converted(w.in.source_type, true, base, at, 1, LANES)
#define fetch_mixed(base, at, stride, count)                                                       \
    fetch_converted(w->in.source_type, false, base, at, stride, count)

#endif
