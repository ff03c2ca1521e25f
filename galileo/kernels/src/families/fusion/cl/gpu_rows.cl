// The GPU skeleton of rows.cl.

#pragma once
#include "gpu_steps.cl"
#include "registers.cl"
#include "rows.cl"

// Replaces the first elements of `x` by the result for each of its rows.
INLINE void fold_rows(const job *j, uint flags, progress *p, tile t, local PART *x,
                      local folded *tree) {
    const uint rows = rows_in(j, t), item = get_local_id(0), team = team_size(rows);
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED for (uint base = 0; base < rows; base += GROUP) {
        const uint row = base + item / team;
        const int end = min((row + 1) * j->segment, (uint)t.count);
        const folded f = fold_in_team(flags, x, row * j->segment, end, team, tree);
        const PART result = add_piece(flags, p, f);
        barrier(CLK_LOCAL_MEM_FENCE);
        if ((item & (team - 1)) == 0 && row < rows) x[row] = result;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void spread(const job *j, local const PART *results, value *to) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (j->segment % LANES == 0) {
        EACH(i) to[i] = results[first_of(i) / j->segment];
    } else {
        EACH(i) {
            PART each[LANES];
            UNROLL for (int n = 0; n < LANES; n++) each[n] = results[(first_of(i) + n) / j->segment];
            to[i] = VECTOR(vload)(0, each);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel GROUP_OF(GROUP) void fusion_rows(POINTERS, local packet *cells, GIVEN(job, j)) {
    TAKE(job, j);
    AT_MOST_REGISTERS(REGISTERS);
    local folded tree[GROUP];
    progress p = {0, 0, fold_start(0)};
    tile t = {0, 0};
    value previous[PACKETS_PER_THREAD];
    EACH(i) previous[i] = ZERO;
    ROLLED for (int step = 0; step < j->steps;) {
        const uint word = j->code[step], op = op_of(word);
        const uint source = field_of(word, 0), slot = field_of(word, 3);
        if (op == OP_PHASE) {
            p.phase = step, t = find_tile(j, get_group_id(0) * j->pieces + p.piece);
            barrier(CLK_LOCAL_MEM_FENCE);
            load_inputs(j, inputs_of(word), t, cells, EACH_POINTER);
        } else if (op == OP_SPREAD) {
            spread(j, cell_at(cells, source, 0), previous);
        } else if (op != OP_FOLD_ROWS) {
            run_step(j, word, t, cells, previous, EACH_POINTER);
        } else if (source != PREVIOUS) {
            fetch_source(j, cells, source, previous);
        }
        if (slot != NO_SLOT) {
            EACH(i) write_slot(cells, slot, i, previous[i]);
        }
        if (op == OP_FOLD_ROWS) {
            fold_rows(j, field_of(word, 1), &p, t, cell_at(cells, slot, 0), tree);
            EACH(i) previous[i] = read_slot(cells, slot, i);
            t = results_of(j, get_group_id(0), t);
        }
        step = next_step(j, &p, step, op);
    }
}
