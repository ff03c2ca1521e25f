// The parameters of an elementwise program, with the values that an editor sees.

#pragma once

#define GROUP 256
#define PACKETS_PER_THREAD 2  // on a GPU
#define TILE_BYTES 8192       // on a CPU, for each operand
#define ONLY_MOVES 0          // whether elements are only copied, and never decoded
#define IS_CAST 0             // whether `a` has a type that is chosen at run time

// For casts: X(dtype number, dtype name, bytes, computed part, parts) for every source type.
#define SOURCES(X) X(0, u8, 1, uchar, 1)

// Each kernel has its own of these.
#define NAME add_f32
#define ARITY 2      // its inputs: 1 to 3
#define A_BYTES 4    // the size of an element of `a`, or `mixed`; those of `b` and `c` have BYTES
#define OUT_BYTES 4  // the size of an element of the result

// A `case` for each op, which returns its formula in a, b, c or their bits.
#define CASES case 0: return encode(a + b);
