// The GPU skeleton of job.cl. A group takes one tile, and a work-item a few packets of it. The
// previous result stays in registers. The slots are local memory in which, but for folds, each
// work-item touches only its own packets, so there are no barriers.

#pragma once
#include "gpu_slots.cl"
#include "registers.cl"
#if IS_FLOAT
#include "folds.cl"
#endif

#if IS_FLOAT
// Each segment gets a team of work-items, whose results meet in a tree.
INLINE void fold_tile(const job *j, uint word, global void *values, global void *indices, tile t,
                      local const PART *x, local folded *tree) {
    const uint flags = field_of(word, 1), item = get_local_id(0);
    const uint segments = (t.count + j->segment - 1) / j->segment;
    const uint team = segments >= GROUP ? 1 : GROUP >> (32 - clz(segments - 1));
    const uint member = item & (team - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED for (uint base = 0; base < segments; base += GROUP) {
        const uint s = base + item / team;
        const int end = min((s + 1) * j->segment, (uint)t.count);
        folded f = fold_start(flags);
        int e = s * j->segment + member;
        if (flags & FOLD_SUM) {
            for (; e < end; e += team) f = fold_element(FOLD_SUM, f, x[e * PARTS], e);
        } else {
            for (; e < end; e += team) f = fold_element(flags & ~FOLD_SUM, f, x[e * PARTS], e);
        }
        ROLLED for (uint reach = team / 2; reach > 0; reach /= 2) {
            if (member >= reach && member < 2 * reach) tree[item] = f;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (member < reach) f = fold_pair(flags, f, tree[item + reach]);
        }
        if (member == 0 && s < segments) {
            if (needs_bins(flags, f)) f = binned_sum(x, PARTS, s * j->segment, end);
            fold_finish(j, word, values, indices, get_group_id(0), t, s, f);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

#define KEEP_1(to, formula) RE(to) = formula
#define KEEP_0(to, formula) to = formula
#define OP_CASE(operands, number, is_real, formula)                                                \
    case number:                                                                                   \
        EACH(i) { operands(previous[i], other[i]) PASTE(KEEP_, is_real)(previous[i], formula); }   \
        break;
#define RARE_CASE(operands, number, is_real, formula)                                              \
    case number: {                                                                                 \
        operands(previous[0], other[0]) PASTE(KEEP_, is_real)(result, formula);                    \
        break;                                                                                     \
    }
#define REAL_CASE(number, is_real, formula) OP_CASE(REAL_OPERANDS, number, is_real, formula)
#define COMPLEX_CASE(number, is_real, formula) OP_CASE(COMPLEX_OPERANDS, number, is_real, formula)
#define RARE_REAL_CASE(number, is_real, formula) RARE_CASE(REAL_OPERANDS, number, is_real, formula)
#define RARE_COMPLEX_CASE(number, is_real, formula)                                                \
    RARE_CASE(COMPLEX_OPERANDS, number, is_real, formula)

#define OR_IS(number, is_real, formula) | (op == number)

INLINE void run_step(const job *j, uint word, tile t, local packet *cells, value *previous,
                     POINTERS) {
    const uint op = op_of(word), k = field_of(word, 2);
    const uint first = field_of(word, 0), second = field_of(word, 1);
    value other[PACKETS_PER_THREAD];
    // These take less time than the search among all ops, or the spreading of a constant.
    if ((0 QUICK_OPS(OR_IS)) & (second != PREVIOUS)) {
        if (first != PREVIOUS) fetch_source(j, cells, first, previous);
        if (second < MOST_SLOTS) {
            EACH(i) other[i] = read_slot(cells, second, i);
            switch (op) { default: QUICK_OPS(REAL_CASE) }
        } else {
            EACH(i) other[i] = constant_of(j, second);
            switch (op) { default: QUICK_OPS(REAL_CASE) }
        }
        return;
    }
    if (op < FIRST_BINARY || op >= OP_STORE || second == PREVIOUS) {
        EACH(i) other[i] = previous[i];
    } else {
        fetch_source(j, cells, second, other);
    }
    if (first != PREVIOUS) fetch_source(j, cells, first, previous);

    switch (op) {
        REAL_OPS(REAL_CASE)
        COMPLEX_OPS(COMPLEX_CASE)
    case OP_WHERE:
        EACH(i) {
            const mask holds = is_nonzero(RE(previous[i]));
            const value rest = k < MOST_SLOTS ? read_slot(cells, k, i) : constant_of(j, k);
            previous[i] = choose(holds, other[i], rest);
        }
        break;
    case OP_STORE:
        // Any other goes on from the slot.
        if (j->is_flat[k]) store_output(j, k, POINTER(k), t, previous);
        break;
    case OP_FOLD: // which goes on from the slot
        break;
    default:
        // The registers are shifted, so that each long formula is compiled once.
        ROLLED for (int turn = 0; turn < PACKETS_PER_THREAD; turn++) {
            value result = previous[0];
            switch (op) { RARE_REAL_OPS(RARE_REAL_CASE) RARE_COMPLEX_OPS(RARE_COMPLEX_CASE) }
            UNROLL for (int i = 1; i < PACKETS_PER_THREAD; i++) {
                previous[i - 1] = previous[i], other[i - 1] = other[i];
            }
            previous[PACKETS_PER_THREAD - 1] = result;
        }
    }
}

kernel GROUP_OF(GROUP) void fusion(POINTERS, job j, local packet *cells) {
    AT_MOST_REGISTERS(REGISTERS);
#if IS_FLOAT
    local folded tree[GROUP];
#endif
    const tile t = find_tile(&j, get_group_id(0));
    ROLLED for (int k = 0; k < j.inputs; k++) {
        global const void *base = POINTER(k);
#if HAS_ASYNC_COPY && LANES * BYTES >= 16
        if (start_input(&j, k, base, t, cells)) continue;
#endif
        load_input(&j, k, base, t, cells);
    }
#if HAS_ASYNC_COPY
    async_wait_all();
#endif

    value previous[PACKETS_PER_THREAD];
    EACH(i) previous[i] = OF_PARTS(ZERO, ZERO);
    ROLLED for (int step = 0; step < j.steps; step++) {
        const uint word = j.code[step], slot = field_of(word, 3);
        run_step(&j, word, t, cells, previous, p0, p1, p2, p3, p4, p5, p6, p7, p8, p9);
        if (slot == NO_SLOT) continue;
        EACH(i) write_slot(cells, slot, i, previous[i]);
        const uint k = field_of(word, 2);
        if (op_of(word) == OP_STORE) store_rows(&j, k, POINTER(k), t, cells, slot);
#if IS_FLOAT
        if (op_of(word) == OP_FOLD)
            fold_tile(&j, word, POINTER(k), POINTER(k + 1), t, cell_at(cells, slot, 0), tree);
#endif
    }
}
