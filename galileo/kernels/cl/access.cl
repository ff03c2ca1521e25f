// Moves up to LANES elements between registers and memory at any stride and alignment.
//
// Strides count elements. `count` is how many lanes are in use: a load repeats the last element
// in the others, and a store leaves their memory alone. Needs LANES > 1.

// A GPU moves a vector in one instruction only when it is aligned; a CPU does not mind.
#ifdef STYLE_CPU
#define IS_VECTOR_ADDRESS(P, p) 1
#define LOAD_VECTOR(P, p) LOAD_RUN(global, P, LANES, p)
#define STORE_VECTOR(P, p, v) STORE_RUN(global, P, LANES, p, v)
#else
#define IS_VECTOR_ADDRESS(P, p) ((size_t)(p) % sizeof(VECTOR(P)) == 0)
#define LOAD_VECTOR(P, p) (*(global const VECTOR(P) *)(p))
#define STORE_VECTOR(P, p, v) (*(global VECTOR(P) *)(p) = (v))
#endif

#define IS_WHOLE(P, p, stride, count) ((stride) == 1 && (count) == LANES && IS_VECTOR_ADDRESS(P, p))

#define INTERLEAVE(to, first, second) ((to).even = (first), (to).odd = (second))

// A program that seldom gathers builds faster with ROLLED here.
#ifndef LANE_LOOP
#define LANE_LOOP UNROLL
#endif

// Defines name_real and name_parts, which load real and complex elements made of P.
#define DEFINE_LOADS(name, P)                                                                      \
    INLINE VECTOR(P) name##_gather(global const P *p, long stride, int count) {                    \
        P gathered[LANES];                                                                         \
        LANE_LOOP for (int lane = 0; lane < LANES; lane++) {                                       \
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

// Defines name_real and name_parts, which store them.
#define DEFINE_STORES(name, P)                                                                     \
    INLINE void name##_scatter(global P *p, long stride, int count, VECTOR(P) v) {                 \
        P scattered[LANES];                                                                        \
        VECTOR(vstore)(v, 0, scattered);                                                           \
        LANE_LOOP for (int lane = 0; lane < LANES; lane++) {                                       \
            if (lane < count) p[lane * stride] = scattered[lane];                                  \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void name##_real(global P *p, long stride, int count, VECTOR(P) v) {                    \
        if (IS_WHOLE(P, p, stride, count)) {                                                       \
            STORE_VECTOR(P, p, v);                                                                 \
        } else {                                                                                   \
            name##_scatter(p, stride, count, v);                                                   \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void name##_parts(global P *p, long stride, int count, VECTOR(P) re, VECTOR(P) im) {    \
        if (IS_WHOLE(P, p, stride, count)) {                                                       \
            VECTOR(P) low = re, high = im;                                                         \
            INTERLEAVE(low, re.lo, im.lo);                                                         \
            INTERLEAVE(high, re.hi, im.hi);                                                        \
            STORE_VECTOR(P, p, low);                                                               \
            STORE_VECTOR(P, p + LANES, high);                                                      \
        } else {                                                                                   \
            name##_scatter(p, 2 * stride, count, re);                                              \
            name##_scatter(p + 1, 2 * stride, count, im);                                          \
        }                                                                                          \
    }

DEFINE_LOADS(load, PART)
DEFINE_STORES(store, PART)

INLINE pair load_pair(global const PART *p, long stride, int count) {
    lanes re, im;
    load_parts(p, stride, count, &re, &im);
    return make_pair(re, im);
}

INLINE void store_pair(global PART *p, long stride, int count, pair z) {
    store_parts(p, stride, count, z.re, z.im);
}

#if PARTS == 2
#define load_value load_pair
#define store_value store_pair
#else
#define load_value load_real
#define store_value store_real
#endif
