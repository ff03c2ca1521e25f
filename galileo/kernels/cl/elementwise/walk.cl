// How elementwise kernels find their operands.
//
// The host has merged and ordered the dimensions; dimension 0 is the innermost. A row is one
// run along it, cut into packets of LANES elements. Operand 0 is the output, 1 is `a`, 2 is `b`.

#define OPERANDS 3

// Mirrors `Inputs` in families/elementwise.rs.
typedef struct {
    long offset[OPERANDS];
    number scalar[OPERANDS - 1];
    int is_scalar[OPERANDS - 1];
    long source_type;
} inputs;

// Mirrors `Walk` in families/elementwise.rs.
typedef struct {
    inputs in;
    long ndim;
    long packets_per_row;
    long packets;
    long packets_per_item;
    struct {
        long size;
        long stride[OPERANDS];
    } dim[MAX_DIMS];
} walk;

// Sets `at` to each operand's index of element `column` of row `row`.
INLINE void locate(const walk *w, ulong row, long column, long at[OPERANDS]) {
    UNROLL for (int operand = 0; operand < OPERANDS; operand++) {
        at[operand] = w->in.offset[operand] + column * w->dim[0].stride[operand];
    }
    for (int d = 1; d < w->ndim; d++) {
        ulong rest = d + 1 < w->ndim ? row / (ulong)w->dim[d].size : 0;
        long index = row - rest * w->dim[d].size;
        UNROLL for (int operand = 0; operand < OPERANDS; operand++) {
            at[operand] += index * w->dim[d].stride[operand];
        }
        row = rest;
    }
}

#ifdef CAST_SOURCES
#define load_input(in, operand, base, at, stride, count) \
    load_converted((in).source_type, base, at, stride, count)
#else
#define load_input(in, operand, base, at, stride, count)                    \
    ((in).is_scalar[(operand) - 1] ? splat((in).scalar[(operand) - 1].part) \
                                   : load_value((base) + (at) * PARTS, stride, count))
#endif

// RESULT_PARTS, which each instance defines, is 1 for the real result of a complex input.
#define store_1 store_real
#define store_2 store_pair
#define store_result(base, at, stride, count, result) \
    PASTE(store_, RESULT_PARTS)((base) + (at) * RESULT_PARTS, stride, count, result)

#define OPERAND_POINTERS global PART *out, global const PART *a_base, global const PART *b_base
