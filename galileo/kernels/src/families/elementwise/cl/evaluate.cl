// The ops of one kernel, from the bits of the inputs to the bits of the result.

#include "walk.cl"
#if IS_CAST
#include "cast.cl"
#endif

#undef A_BITS
#undef OUT_BITS
#undef POINTERS
#define A_BITS PASTE(bits_, A_BYTES)
#define OUT_BITS PASTE(bits_, OUT_BYTES)

#if ARITY == 1
#define POINTERS global void *out, global const void *a_base
#elif ARITY == 2
#define POINTERS global void *out, global const void *a_base, global const void *b_base
#else
#define POINTERS                                                                                   \
    global void *out, global const void *a_base, global const void *b_base,                        \
        global const void *c_base
#endif

INLINE OUT_BITS PASTE(NAME, _of)(int op, A_BITS a_bits, bits b_bits, bits c_bits) {
#if !ONLY_MOVES
    const value a = decode(a_bits), b = decode(b_bits), c = decode(c_bits);
#endif
    switch (op) {
    default:
        CASES
    }
}
