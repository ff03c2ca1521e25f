// The GPU skeleton of job.cl: a group runs the program on one tile.

#pragma once
#include "gpu_steps.cl"
#include "registers.cl"

#if IS_FLOAT
INLINE void fold_tile(const job *j, uint word, global void *values, global void *indices, tile t,
                      local const PART *x, local folded *tree) {
    const uint segments = (t.count + j->segment - 1) / j->segment;
    const uint item = get_local_id(0), team = team_size(segments);
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED for (uint base = 0; base < segments; base += GROUP) {
        const uint s = base + item / team;
        const int end = min((s + 1) * j->segment, (uint)t.count);
        const folded f = fold_in_team(field_of(word, 1), x, s * j->segment, end, team, tree);
        if ((item & (team - 1)) == 0 && s < segments)
            fold_finish(j, word, values, indices, get_group_id(0), t, s, f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

kernel GROUP_OF(GROUP) void fusion(POINTERS, local packet *cells, GIVEN(job, j)) {
    TAKE(job, j);
    AT_MOST_REGISTERS(REGISTERS);
#if IS_FLOAT
    local folded tree[GROUP];
#endif
    const tile t = find_tile(j, get_group_id(0));
    load_inputs(j, ~0U, t, cells, EACH_POINTER);

    value previous[PACKETS_PER_THREAD];
    EACH(i) previous[i] = OF_PARTS(ZERO, ZERO);
    ROLLED for (int step = 0; step < j->steps; step++) {
        const uint word = j->code[step], slot = field_of(word, 3);
        run_step(j, word, t, cells, previous, EACH_POINTER);
        if (slot == NO_SLOT) continue;
        EACH(i) write_slot(cells, slot, i, previous[i]);
        const uint k = field_of(word, 2);
        if (op_of(word) == OP_STORE && has_runs(j, k)) {
            barrier(CLK_LOCAL_MEM_FENCE);
            move_runs(j, k, POINTER(k), t, cells, slot, false);
            barrier(CLK_LOCAL_MEM_FENCE);
        } else if (op_of(word) == OP_STORE) {
            store_rows(j, k, POINTER(k), t, cells, slot);
        }
#if IS_FLOAT
        if (op_of(word) == OP_FOLD)
            fold_tile(j, word, POINTER(k), POINTER(k + 1), t, cell_at(cells, slot, 0), tree);
#endif
    }
}
