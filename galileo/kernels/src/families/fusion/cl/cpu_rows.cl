// The CPU skeleton of rows.cl.

#pragma once
#include "cpu_steps.cl"
#include "rows.cl"

// `to` may be `x`, since a row's result lies no later than its first element.
INLINE void fold_rows(const job *j, uint flags, progress *p, tile t, SCRATCH const PART *x,
                      SCRATCH PART *to) {
    int row = 0;
    ROLLED for (int e = 0; e < t.count; e += j->segment) {
        const folded f = fold_segment(flags, x, e, min(e + (int)j->segment, t.count));
        to[row++] = add_piece(flags, p, f);
    }
    pad(to, row);
}

// A row's last packet may overshoot, since the next row then overwrites that.
INLINE void spread(const job *j, tile t, SCRATCH const PART *results, SCRATCH PART *to) {
    ROLLED for (int first = 0; first < t.count; first += j->segment) {
        const int count = min((int)j->segment, t.count - first);
        const lanes result = *results++;
        EACH(e) write_cells(to + first, e, result);
    }
    pad(to, t.count);
}

kernel GROUP_OF(1) void fusion_rows(POINTERS, job j) {
    SCRATCH PART cells[CELLS] __attribute__((aligned(64)));
    workspace w;
    w.cells = w.previous = cells;
    progress p = {0, 0, fold_start(0)};
    tile t = {0, 0};
    const uint first = get_group_id(0) * j.tiles_per_item;
    ROLLED for (uint number = first; number < first + j.tiles_per_item; number++) {
        if (number * j.period >= j.total) break;
        ROLLED for (int step = 0; step < j.steps;) {
            const uint word = j.code[step], op = op_of(word);
            if (op == OP_PHASE) {
                p.phase = step, t = find_tile(&j, number * j.pieces + p.piece);
                load_inputs(&j, inputs_of(word), t, &w, EACH_POINTER);
            } else if (op == OP_SPREAD) {
                SCRATCH const PART *results = tile_of(&w, word);
                spread(&j, t, results, result_of(&w, word));
            } else if (op == OP_FOLD_ROWS) {
                SCRATCH const PART *x = tile_of(&w, word);
                fold_rows(&j, field_of(word, 1), &p, t, x, result_of(&w, word));
                t = results_of(&j, number, t);
            } else {
                step = run_step(&j, step, t, &w, EACH_POINTER);
            }
            step = next_step(&j, &p, step, op);
        }
    }
}
