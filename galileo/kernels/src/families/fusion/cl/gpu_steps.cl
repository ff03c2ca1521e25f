// The instructions of job.cl on a GPU. A group takes one tile, and a work-item a few packets of it.
// The previous result stays in registers. The slots are local memory in which, but for folds and the
// moves of gpu_runs.cl, each work-item touches only its own packets, so ops need no barriers.

#pragma once
#include "gpu_runs.cl"
#if IS_FLOAT
#include "folds.cl"
#endif

#if IS_FLOAT
// The work-items that share each of so many segments.
INLINE uint team_size(uint segments) {
    return segments >= GROUP ? 1 : GROUP >> (32 - clz(segments - 1));
}

// The fold of the elements from `first` up to `end`, for the first member of a team. The members'
// results meet in a tree, so the whole group must call it.
INLINE folded fold_in_team(uint flags, local const PART *x, int first, int end, uint team,
                           local folded *tree) {
    const uint item = get_local_id(0), member = item & (team - 1);
    folded f = fold_start(flags);
    int e = first + member;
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
    return member == 0 && needs_bins(flags, f) ? binned_sum(x, PARTS, first, end) : f;
}
#endif

// Puts in their slots the inputs that have a bit in `inputs`.
INLINE void load_inputs(const job *j, uint inputs, tile t, local packet *cells, POINTERS) {
    ROLLED for (int k = 0; k < j->inputs; k++) {
        global const void *base = POINTER(k);
        if (!(inputs >> k & 1)) continue;
#if HAS_ASYNC_COPY && LANES * BYTES >= 16
        if (start_input(j, k, base, t, cells)) continue;
#endif
        if (has_runs(j, k)) move_runs(j, k, (global void *)base, t, cells, k, true);
        else load_input(j, k, base, t, cells);
    }
#if HAS_ASYNC_COPY
    async_wait_all();
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
}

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

INLINE void run_step(const job *j, uint word, tile t, local packet *cells, value *previous,
                     POINTERS) {
    const uint op = op_of(word), k = field_of(word, 2);
    const uint first = field_of(word, 0), second = field_of(word, 1);
    value other[PACKETS_PER_THREAD];
    // These take less time than the search among all ops, or the spreading of a constant.
    const bool multiplies = op == OP_MULTIPLY, subtracts = op == OP_SUBTRACT;
    if ((multiplies | subtracts | (op == OP_ADD)) & (second != PREVIOUS)) {
        if (first != PREVIOUS) fetch_source(j, cells, first, previous);
        // A product with 1 and a sum with -0 are exact, so one formula serves several ops.
        if (second >= MOST_SLOTS) {
            const lanes number = RE(constant_of(j, second)), factor = multiplies ? number : ONE;
            const lanes term = multiplies ? -ZERO : subtracts ? -number : number;
            EACH(i) RE(previous[i]) = RE(previous[i]) * factor + term;
            return;
        }
        EACH(i) other[i] = read_slot(cells, second, i);
        if (multiplies) {
            EACH(i) RE(previous[i]) *= RE(other[i]);
        } else {
            const lanes sign = subtracts ? -ONE : ONE;
            EACH(i) RE(previous[i]) = RE(other[i]) * sign + RE(previous[i]);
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
