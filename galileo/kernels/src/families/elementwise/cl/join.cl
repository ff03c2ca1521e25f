// Copies several small tensors into one, in a single launch. The groups take the inputs in turn.

#pragma once
#include "moves.cl"

#define JOINED 32
#define EACH_INPUT(X)                                                                              \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)    \
    X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
#define INPUT_PARAMETER(k) global const void *p##k,
#define CHOOSE_INPUT(k) x = own == k ? (global const element *)p##k : x;

// Mirrors `Pieces` in arguments.rs. Each input is contiguous, and has a part of every row.
typedef struct {
    long out_first, row_stride;
    uint rows;
    uint count;  // of the inputs
    long first[JOINED];
    uint end[JOINED];  // where each one's part of a row ends
} pieces;

INLINE uint start_of(const pieces *p, uint k) { return k > 0 ? p->end[k - 1] : 0; }

#if IS_CPU
kernel GROUP_OF(1) void join_pieces(global void *out_base, EACH_INPUT(INPUT_PARAMETER) pieces p) {
    ROLLED for (uint own = get_group_id(0); own < p.count; own += get_num_groups(0)) {
        const uint width = p.end[own] - start_of(&p, own);
        global const element *x = 0;
        EACH_INPUT(CHOOSE_INPUT)
        x += p.first[own];
        global element *out = (global element *)out_base + p.out_first + start_of(&p, own);
        ROLLED for (uint row = 0; row < p.rows; row++, x += width, out += p.row_stride) {
            for (uint column = 0; column < width; column++) out[column] = x[column];
        }
    }
}
#else
kernel GROUP_OF(GROUP) void join_pieces(global element *out, EACH_INPUT(INPUT_PARAMETER) GIVEN(pieces, p)) {
    TAKE(pieces, p);
    const uint own = (uint)get_group_id(0) % p->count, width = p->end[own] - start_of(p, own);
    global const element *x = 0;
    EACH_INPUT(CHOOSE_INPUT)
    x += p->first[own], out += p->out_first + start_of(p, own);
    const uint first = (uint)get_group_id(0) / p->count * GROUP + (uint)get_local_id(0);
    const uint step = (uint)get_num_groups(0) / p->count * GROUP;
    ROLLED for (uint e = first; e < p->rows * width; e += step) {
        const uint row = e / width;
        out[row * p->row_stride + (e - row * width)] = x[e];
    }
}
#endif
