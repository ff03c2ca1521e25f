// Loads elements of a type chosen at run time as the program's type, so that casts need one
// kernel for each destination rather than for each pair. To the skeletons, such an input has the
// size "mixed".
//
// SOURCES(X) applies X(dtype number, dtype name, bytes, computed part, parts) to every source.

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

#ifdef STYLE_CPU

#define STAGE_CASE(number, name, bytes, P, parts)                                                  \
    case number:                                                                                   \
        stage_##bytes(copy, base, at, columns, rows, across, down);                                \
        break;

INLINE void stage_source(int source_type, SCRATCH void *copy, global const void *base, long at,
                         int columns, int rows, long across, long down) {
    switch (source_type) { SOURCES(STAGE_CASE) }
}

#define stage_mixed(copy, base, at, columns, rows, across, down)                                   \
    stage_source(w.in.source_type, copy, base, at, columns, rows, across, down)

#define LOAD(bytes) read_##bytes(in_place, base, at, copy, i)

INLINE bits read_converted(int source_type, bool in_place, global const void *base, long at,
                           SCRATCH const void *copy, int i) {
    switch (source_type) {
    default:
        SOURCES(CONVERT_CASE)
    }
}

#define read_mixed(in_place, base, at, copy, i)                                                    \
    read_converted(w.in.source_type, in_place, base, at, copy, i)

#else

#define LOAD(bytes) \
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
    fetch_converted(w.in.source_type, false, base, at, stride, count)

#endif
