// The CPU skeleton of job.cl: a work-item runs the program on one tile after another.

#pragma once
#include "cpu_steps.cl"

kernel GROUP_OF(1) void fusion(POINTERS, job j) {
    SCRATCH PART cells[CELLS] __attribute__((aligned(64)));
    workspace w;
    w.cells = w.previous = cells;
    const uint first = get_group_id(0) * j.tiles_per_item;
    ROLLED for (uint number = first; number < first + j.tiles_per_item; number++) {
        const tile t = find_tile(&j, number);
        if (t.start >= j.total) break;
        load_inputs(&j, ~0U, t, &w, EACH_POINTER);
        ROLLED for (int step = 0; step < j.steps; step++) {
#if IS_FLOAT
            const uint word = j.code[step], k = field_of(word, 2);
            if (op_of(word) == OP_FOLD) {
                ROLLED for (int s = 0, e = 0; e < t.count; s++, e += j.segment) {
                    const int end = min(e + (int)j.segment, t.count);
                    const folded f = fold_segment(field_of(word, 1), tile_of(&w, word), e, end);
                    fold_finish(&j, word, POINTER(k), POINTER(k + 1), number, t, s, f);
                }
                continue;
            }
#endif
            step = run_step(&j, step, t, &w, EACH_POINTER);
        }
    }
}
