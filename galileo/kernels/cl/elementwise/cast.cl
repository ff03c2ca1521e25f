// Loads elements of a type chosen at run time as the program's type, so that casts need one
// kernel for each destination rather than for each pair.
//
// CAST_SOURCES(X) applies X(dtype number, dtype name, part type, parts) to every source. Floats
// become integers by truncating, saturate at the ends of the range, and give 0 for NaN.

#if IS_INTEGER
#define CONVERT PASTE(VECTOR(PASTE(convert_, PART)), _sat)
#define CONVERT_REAL(x) CONVERT((x) == (x) ? (x) : 0)
#elif PARTS == 1
#define CONVERT VECTOR(PASTE(convert_, PART))
#define CONVERT_REAL(x) CONVERT(x)
#else
#define CONVERT VECTOR(PASTE(convert_, PART))
#define CONVERT_REAL(x) make_pair(CONVERT(x), (lanes)0)
#endif

#define DEFINE_SOURCE(number, name, P, parts) DEFINE_LOADS(load_##name, P)
CAST_SOURCES(DEFINE_SOURCE)

#define CONVERT_1(name, P)                                                         \
    VECTOR(P) x = load_##name##_real((global const P *)base + at, stride, count); \
    return CONVERT_REAL(x);

#define CONVERT_2(name, P)                                                          \
    VECTOR(P) re, im;                                                               \
    load_##name##_parts((global const P *)base + 2 * at, stride, count, &re, &im); \
    return make_pair(CONVERT(re), CONVERT(im));

#define CONVERT_CASE(number, name, P, parts) \
    case number: {                           \
        CONVERT_##parts(name, P)             \
    }

INLINE value load_converted(long source_type, global const void *base, long at, long stride,
                            int count) {
    switch (source_type) {
    default:
        CAST_SOURCES(CONVERT_CASE)
    }
}
