// Moves up to LANES elements between registers and memory at any stride and alignment.
//
// Strides count elements. `count` is how many lanes are in use: a load repeats the last element
// in the others, and a store leaves their memory alone. Needs LANES > 1.

// A GPU moves a vector in one instruction only when it is aligned; a CPU does not mind.
#ifdef STYLE_CPU
#define IS_VECTOR_ADDRESS(P, p) 1
#define LOAD_VECTOR(P, p) VECTOR(vload)(0, p)
#define STORE_VECTOR(P, p, v) VECTOR(vstore)(v, 0, p)
#else
#define IS_VECTOR_ADDRESS(P, p) ((size_t)(p) % sizeof(VECTOR(P)) == 0)
#define LOAD_VECTOR(P, p) (*(global const VECTOR(P) *)(p))
#define STORE_VECTOR(P, p, v) (*(global VECTOR(P) *)(p) = (v))
#endif

#define IS_WHOLE(P, p, stride, count) ((stride) == 1 && (count) == LANES && IS_VECTOR_ADDRESS(P, p))

// Defines name_real and name_parts, which load real and complex elements made of P.
#define DEFINE_LOADS(name, P)                                                                      \
    INLINE VECTOR(P) name##_gather(global const P *p, long stride, int count) {                    \
        P gathered[LANES];                                                                         \
        UNROLL for (int lane = 0; lane < LANES; lane++) {                                          \
            gathered[lane] = *p;                                                                   \
            p += lane + 1 < count ? stride : 0;                                                    \
        }                                                                                          \
        return VECTOR(vload)(0, gathered);                                                         \
    }                                                                                              \
                                                                                                   \
    INLINE VECTOR(P) name##_real(global const P *p, long stride, int count) {                      \
        if (IS_WHOLE(P, p, stride, count)) return LOAD_VECTOR(P, p);                               \
        if (stride == 0) return (VECTOR(P))(*p);                                                   \
        return name##_gather(p, stride, count);                                                    \
    }                                                                                              \
                                                                                                   \
    INLINE void name##_parts(global const P *p, long stride, int count, VECTOR(P) * re,            \
                             VECTOR(P) * im) {                                                     \
        if (IS_WHOLE(P, p, stride, count)) {                                                       \
            VECTOR(P) low = LOAD_VECTOR(P, p), high = LOAD_VECTOR(P, p + LANES);                   \
            *re = (VECTOR(P))(low.even, high.even);                                                \
            *im = (VECTOR(P))(low.odd, high.odd);                                                  \
        } else {                                                                                   \
            *re = name##_gather(p, 2 * stride, count);                                             \
            *im = name##_gather(p + 1, 2 * stride, count);                                         \
        }                                                                                          \
    }

DEFINE_LOADS(load, PART)

INLINE pair load_pair(global const PART *p, long stride, int count) {
    lanes re, im;
    load_parts(p, stride, count, &re, &im);
    return make_pair(re, im);
}

INLINE void scatter(global PART *p, long stride, int count, lanes v) {
    PART scattered[LANES];
    VECTOR(vstore)(v, 0, scattered);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        if (lane < count) p[lane * stride] = scattered[lane];
    }
}

INLINE void store_real(global PART *p, long stride, int count, lanes v) {
    if (IS_WHOLE(PART, p, stride, count)) {
        STORE_VECTOR(PART, p, v);
    } else {
        scatter(p, stride, count, v);
    }
}

INLINE void store_pair(global PART *p, long stride, int count, pair z) {
    if (IS_WHOLE(PART, p, stride, count)) {
        lanes low = z.re, high = z.im;
        low.even = z.re.lo;
        low.odd = z.im.lo;
        high.even = z.re.hi;
        high.odd = z.im.hi;
        STORE_VECTOR(PART, p, low);
        STORE_VECTOR(PART, p + LANES, high);
    } else {
        scatter(p, 2 * stride, count, z.re);
        scatter(p + 1, 2 * stride, count, z.im);
    }
}

#if PARTS == 2
#define load_value load_pair
#define store_value store_pair
#else
#define load_value load_real
#define store_value store_real
#endif
