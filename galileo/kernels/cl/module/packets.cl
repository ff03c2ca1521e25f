// What the math functions expect of a program. They work on vectors, so each value here fills two
// lanes, and the optimiser drops the second.

#pragma once
#include "defaults.cl"
#include "prelude.cl"

typedef VECTOR(UNSIGNED(PART_BYTES)) bits;

#if PARTS == 2
#define is_nonzero(z) (((z).re != (lanes)0) | ((z).im != (lanes)0))
INLINE value spread(galileo_value z) { return splat_pair(z.re, z.im); }
INLINE galileo_value first_lane(value z) { return (galileo_value){z.re.x, z.im.x}; }
#else
#define is_nonzero(x) ((x) != (lanes)0)
INLINE value spread(galileo_value x) { return (lanes)x; }
INLINE galileo_value first_lane(value x) { return x.x; }
#endif

#define AS_BITS(x) AS(UNSIGNED(PART_BYTES), x)
#define decode AS_LANES
#define encode_bool(x) (x)
#define any_lane(condition) ((condition).x != 0)
#define LANE_LOOP UNROLL
