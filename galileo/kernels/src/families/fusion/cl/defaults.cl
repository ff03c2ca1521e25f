// The parameters of a fusion program, with the values that an editor sees.

#pragma once

// The limits of a stage.
#define FUSED_DIMS 4
#define FUSED_OPERANDS 10
#define MOST_STEPS 72
#define MOST_SLOTS 12
#define CONSTANT_BYTES 128

// The fields of an instruction, and the numbers of those that the skeletons name.
#define OP_BITS 10
#define OP_MASK 255
#define PREVIOUS 63
#define NO_SLOT 15
#define FIRST_BINARY 128
#define OP_ADD 128
#define OP_SUBTRACT 130
#define OP_MULTIPLY 132
#define OP_WHERE 250
#define OP_STORE 251
#define OP_FOLD 252
#define OP_PHASE 253
#define OP_FOLD_ROWS 254
#define OP_SPREAD 255
#define FOLD_SUM 1
#define FOLD_LEAST 2
#define FOLD_INDEX 4
#define FOLD_FINAL 8

#define DTYPE_NUMBER 0
#define TILE 512  // elements
#define GROUP 64
#define PACKETS_PER_THREAD 2
#define REGISTERS 80

// The types that inputs and outputs may have: X(number, name, bytes, parts), and X(number, bytes,
// the bits of the value x).
#define LOADS(X) X(0, f32, 4, 1)
#define STORES(X) X(0, 4, encode_f32(x))

// The rows of the op tables, as X(number, whether the result is real, formula). The rare ones have
// long formulas.
#define REAL_OPS(X) X(128, 1, a + b)
#define RARE_REAL_OPS(X) X(1, 1, real_exp(a))
#define COMPLEX_OPS(X)
#define RARE_COMPLEX_OPS(X)
