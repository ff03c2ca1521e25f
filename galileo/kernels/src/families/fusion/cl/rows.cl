// Programs that fold each row, and use the result on the same row.
//
// A group takes one period: some rows that share a tile, or one row in several pieces. The program
// is a list of phases. Each starts with OP_PHASE, which loads inputs, and runs on every piece in
// turn. All but the last end with OP_FOLD_ROWS, whose result has one element for each row. Up to
// the next phase, instructions work on such results. OP_SPREAD repeats one along its rows.

#pragma once
#include "folds.cl"

// Where a program is, apart from its instruction.
typedef struct {
    int phase;  // the place of its OP_PHASE, or -1 between phases
    uint piece;
    folded so_far;  // of the earlier pieces of a row
} progress;

// A bit for each input that an OP_PHASE loads.
INLINE uint inputs_of(uint word) { return field_of(word, 1) | field_of(word, 2) << 6; }

// How many rows have elements in tile `t`.
INLINE uint rows_in(const job *j, tile t) { return (t.count + j->segment - 1) / j->segment; }

// The results for the rows of tile `t`, which lies in period `number`.
INLINE tile results_of(const job *j, uint number, tile t) {
    tile results = {(long)number * (j->length / j->segment), rows_in(j, t)};
    return results;
}

// The result for a row so far, once the fold `f` of its piece is added.
INLINE PART add_piece(uint flags, progress *p, folded f) {
    if (p->piece > 0 && flags & FOLD_SUM) {
        // Its error may be half of a very large sum.
        const PART error = isfinite(f.x) ? f.error : 0;
        f = fold_element(FOLD_SUM, fold_element(FOLD_SUM, p->so_far, f.x, 0), error, 0);
    } else if (p->piece > 0) {
        f = fold_pair(flags, p->so_far, f);
    }
    p->so_far = f;
    return fold_value(flags, f);
}

// The instruction that follows `step`: the start of its phase again, while pieces are left.
INLINE int next_step(const job *j, progress *p, int step, uint op) {
    if (p->phase < 0 || (op != OP_FOLD_ROWS && step + 1 < j->steps)) return step + 1;
    if (++p->piece < j->pieces) return p->phase;
    p->phase = -1, p->piece = 0;
    return step + 1;
}
