// A fused stage: a small program of ops, which runs on one tile of elements after another.
//
// The elements are numbered in row-major order, and a tile is a run of those numbers. It starts
// with input k in slot k, a place for one tile in fast memory. Each instruction then takes up to
// three sources (slots, constants or the previous result) and may keep its result in a slot. A bool
// is 0 or 1 in the program's own type, and a complex program holds a real number as a real part.

#pragma once
#include "defaults.cl"
#include "math/all.cl"

// Mirrors `Place` in arguments.rs. Strides count elements, innermost first.
typedef struct {
    long first;
    long stride[FUSED_DIMS];
} place;

// Mirrors `Job` in arguments.rs.
typedef struct {
    long total;
    long period;          // a tile never crosses a multiple of this
    long tiles_per_item;  // on a CPU
    uint pieces;          // tiles in a period
    uint length;          // elements in a whole tile
    uint segment;         // elements of a tile that fold to one result
    int ndim;
    long size[FUSED_DIMS];
    place operand[FUSED_OPERANDS];
    uchar type[FUSED_OPERANDS];
    uchar is_flat[FUSED_OPERANDS];  // whether one stride leads through all its elements
    ushort inputs, steps;
    PART constants[CONSTANT_BYTES / PART_BYTES];
    uint code[MOST_STEPS];
    uint in_place;   // a bit for each operand that a CPU may use where it lies
    uint has_slack;  // and for each in which a packet may overshoot any row but the last
} job;

// An instruction: its number, three sources, and in 4 bits the slot for its result or NO_SLOT.
INLINE uint op_of(uint word) { return word & OP_MASK; }
INLINE uint field_of(uint word, int n) { return word >> (OP_BITS + 6 * n) & 63; }

#define POINTERS                                                                                   \
    global void *p0, global void *p1, global void *p2, global void *p3, global void *p4,           \
        global void *p5, global void *p6, global void *p7, global void *p8, global void *p9
#define EACH_POINTER p0, p1, p2, p3, p4, p5, p6, p7, p8, p9
#define OF_FIVE(k, a, b, c, d, e) ((k) < 2 ? (k) == 0 ? a : b : (k) == 2 ? c : (k) == 3 ? d : e)
#define POINTER(k)                                                                                 \
    ((k) < 5 ? OF_FIVE(k, p0, p1, p2, p3, p4) : OF_FIVE((k) - 5, p5, p6, p7, p8, p9))

#if PARTS == 2
#define RE(x) (x).re
#define OF_PARTS make_pair
#define SIGN_BIT ((part_bits)((UNSIGNED(PART_BYTES))1 << (8 * PART_BYTES - 1)))

INLINE value choose(mask holds, value x, value y) {
    return make_pair(holds ? x.re : y.re, holds ? x.im : y.im);
}
#else
#define RE(x) (x)
#define OF_PARTS(re, im) (re)

INLINE value choose(mask holds, value x, value y) { return holds ? x : y; }
#endif

// The value of a source that is a constant.
INLINE value constant_of(const job *j, uint source) {
    return splat(j->constants + PARTS * (source - MOST_SLOTS));
}

typedef VECTOR(UNSIGNED(PART_BYTES)) part_bits;
#define AS_BITS(x) AS(UNSIGNED(PART_BYTES), x)
#define FROM_MASK(holds) AS_LANES((holds) & AS_MASK(ONE))

// An op's operands, under the names that its formula has for them.
#define REAL_OPERANDS(x, y)                                                                        \
    const lanes a = RE(x), b = RE(y);                                                              \
    const part_bits a_bits = AS_BITS(a), b_bits = AS_BITS(b);
#define COMPLEX_OPERANDS(x, y) const value a = (x), b = (y);

// Formulas ask this of real and of complex numbers, and a complex program has both.
#undef is_nonzero
#define is_nonzero(x) ((x) != ZERO)
#define is_nonzero_pair(z) (is_nonzero((z).re) | is_nonzero((z).im))

// From the bits of any type in LOADS.
#define WIDEN_1(name, x) OF_PARTS(TO(PART, re_##name(x)), ZERO)
#define WIDEN_2(name, x) make_pair(TO(PART, re_##name(x)), TO(PART, im_##name(x)))

typedef struct {
    long start;
    int count;
} tile;

INLINE tile find_tile(const job *j, uint number) {
    const uint row = number / j->pieces;
    const long into = (ulong)(number - row * j->pieces) * j->length, start = row * j->period + into;
    tile t = {start, (int)min((long)j->length, min(j->period - into, j->total - start))};
    return t;
}

// Where element `number` lies in an operand, and how many follow at its innermost stride, up to
// TILE.
typedef struct {
    long at;
    int room;
} run;

INLINE run find_run(const job *j, int k, ulong number) {
    const place *p = &j->operand[k];
    run r = {p->first, TILE};
    const int ndim = j->is_flat[k] ? 1 : j->ndim;
    ROLLED for (int d = 0; d + 1 < ndim; d++) {
        const ulong size = j->size[d];
        // Dividing in 32 bits is several times as fast.
        const ulong rest = j->total >> 32 ? number / size : (uint)number / (uint)size;
        const long index = number - rest * size;
        r.room = d == 0 ? (int)min((long)TILE, (long)size - index) : r.room;
        r.at += index * p->stride[d];
        number = rest;
    }
    r.at += (long)number * p->stride[ndim - 1];
    return r;
}
