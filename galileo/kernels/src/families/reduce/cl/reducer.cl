// What the reducers share. A program has several, so their names start with that of the kernel.

#pragma once
#include "walk.cl"
#include "math/all.cl"
#if IS_FLOAT
#include "sums.cl"
#endif

// Each reducer lists the vectors of its state in FIELDS(X), as X(part type, its size, name), and
// then says DEFINE_STATE. These names stand for those of the instance.
#define state PASTE(NAME, _state)
#define identity PASTE(NAME, _identity)
#define lift PASTE(NAME, _lift)
#define combine PASTE(NAME, _combine)
#define finish PASTE(NAME, _finish)
#define blend PASTE(NAME, _blend)
#define fold PASTE(NAME, _fold)
#define state_of PASTE(NAME, _state_of)
#define needs_bins PASTE(NAME, _needs_bins)
#define read_partial PASTE(NAME, _read_partial)
#define write_partial PASTE(NAME, _write_partial)
#define centre_of PASTE(NAME, _centre_of)
#define emit PASTE(NAME, _emit)
#define prefixes PASTE(NAME, _prefixes)
#define lane_of PASTE(NAME, _lane_of)

#define last_lane(s) lane_of(s, LANES - 1)

#define DECLARE_FIELD(P, bytes, name) VECTOR(P) name;
#define DEFINE_STATE                                                                               \
    typedef struct UNPADDED {                                                                      \
        FIELDS(DECLARE_FIELD)                                                                      \
    } state;

#define BLEND_FIELD(P, bytes, name)                                                                \
    a.name = TO(SIGNED(bytes), lane_numbers()) < (SIGNED(bytes))count ? a.name : b.name;

#define EVEN_LANES(P, bytes, name) even.name = (VECTOR(P))(s.name.even, s.name.even);
#define ODD_LANES(P, bytes, name) odd.name = (VECTOR(P))(s.name.odd, s.name.odd);

#define SHIFT_FIELD(P, bytes, name)                                                                \
    {                                                                                              \
        P from[LANES], to[LANES];                                                                  \
        STORE_RUN(private, P, LANES, from, s.name);                                                \
        UNROLL for (int i = 0; i < LANES; i++) to[i] = from[i >= distance ? i - distance : i];     \
        earlier.name = LOAD_RUN(private, P, LANES, to);                                            \
    }

#define SHUFFLE_FIELD(P, bytes, name)                                                              \
    {                                                                                              \
        P cells[LANES];                                                                            \
        STORE_RUN(private, P, LANES, cells, other.name);                                           \
        UNROLL for (int lane = 0; lane < LANES; lane++) SHUFFLE(P, cells[lane], distance)          \
        other.name = LOAD_RUN(private, P, LANES, cells);                                           \
    }

#define LANE_OF_FIELD(P, bytes, name)                                                              \
    {                                                                                              \
        P cells[LANES];                                                                            \
        STORE_RUN(private, P, LANES, cells, s.name);                                               \
        s.name = (VECTOR(P))cells[lane];                                                           \
    }

#if IS_FLOAT
#if PARTS == 2
#define size_of complex_abs
#define real_part(z) (z).re
INLINE lanes squared_size(pair z) { return z.re * z.re + z.im * z.im; }
INLINE pair difference(pair a, pair b) { return pair_subtract(a, b); }
#else
#define size_of fabs
#define real_part(x) (x)
INLINE lanes squared_size(lanes x) { return x * x; }
INLINE lanes difference(lanes a, lanes b) { return a - b; }
#endif

// The error of a sum that is not finite is NaN.
INLINE lanes corrected(lanes sum, lanes error) { return is_finite(sum) ? sum + error : sum; }
#endif
