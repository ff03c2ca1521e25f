// The instructions of job.cl on a CPU. The slots stay in the first-level cache, and each instruction
// is one loop over its tile. A slot has a plane for each part, with room for a packet to overshoot.
// Where it can, an instruction reads an input or writes an output in memory, with no slot between.

#pragma once
#include "defaults/cpu.cl"
#include "job.cl"
#if IS_FLOAT
#include "folds.cl"
#endif

#define PLANE (TILE + LANES)
#define SLOT(s) (w->cells + (s) * PARTS * PLANE)
#define READ_PART(p, e) LOAD_RUN(SCRATCH, PART, LANES, (p) + (e))
#define WRITE_PART(p, e, x) STORE_RUN(SCRATCH, PART, LANES, (p) + (e), x)
#define READ(p, e) OF_PARTS(READ_PART(p, e), READ_PART((p) + PLANE, e))
#define EACH(e) ROLLED for (int e = 0; e < count; e += LANES)

// Only a real CPU can point at its stack and at a buffer alike.
#if PARTS == 1 && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define HAS_FLAT_MEMORY 1
#else
#define HAS_FLAT_MEMORY 0
#endif

// Where an instruction can find or put the tile of operand `k` in memory, else `otherwise`.
INLINE SCRATCH PART *in_place(const job *j, int k, global void *base, tile t,
                              SCRATCH PART *otherwise) {
#if HAS_FLAT_MEMORY
    const bool may_overshoot = j->has_slack >> k & 1 && t.start + t.count + j->size[0] <= j->total;
    if (j->in_place >> k & 1 && (t.count % LANES == 0 || may_overshoot)) {
        const run r = find_run(j, k, t.start);
        if (r.room >= t.count) return (SCRATCH PART *)(size_t)((global PART *)base + r.at);
    }
#endif
    return otherwise;
}

INLINE void write_cells(SCRATCH PART *p, int e, value x) {
    WRITE_PART(p, e, RE(x));
#if PARTS == 2
    WRITE_PART(p + PLANE, e, x.im);
#endif
}

#define LOAD_CASE(number, name, bytes, parts)                                                      \
    case number:                                                                                   \
        if (stride == 1) {                                                                         \
            ROLLED for (; e + LANES <= count; e += LANES) {                                        \
                PREFETCH((global const uchar *)base + (at + e) * bytes + AHEAD);                   \
                const bits_##bytes x = fetch_whole_##bytes(base, at + e);                          \
                write_cells(to, e, WIDEN_##parts(name, x));                                        \
            }                                                                                      \
        }                                                                                          \
        ROLLED for (; e < count; e += LANES) {                                                     \
            const bits_##bytes x =                                                                 \
                fetch_##bytes(base, at + e * stride, stride, min(count - e, LANES));               \
            write_cells(to, e, WIDEN_##parts(name, x));                                            \
        }                                                                                          \
        break;

// The bytes by which reads run ahead: two tiles.
#define AHEAD (2 * TILE * PARTS * PART_BYTES)

OUTLINE void load_run(SCRATCH PART *to, int type, global const void *base, long at, long stride,
                      int count) {
    int e = 0;
#if PARTS == 1
    // These are the real or the imaginary parts of complex numbers.
    if (stride == 2 && type == DTYPE_NUMBER) {
        ROLLED for (; e + LANES < count; e += LANES) {
            global const PART *p = (global const PART *)base + at + 2 * e;
            const lanes low = LOAD_RUN(global, PART, LANES, p);
            const lanes high = LOAD_RUN(global, PART, LANES, p + LANES);
            write_cells(to, e, (lanes)(low.even, high.even));
        }
    }
#endif
    switch (type) { LOADS(LOAD_CASE) }
}

#define STORE_CASE(number, bytes, formula)                                                         \
    case number:                                                                                   \
        EACH(e) {                                                                                  \
            const value x = READ(from, e);                                                         \
            put_##bytes(base, at + e * stride, stride, min(count - e, LANES), formula);            \
        }                                                                                          \
        break;

OUTLINE void store_run(SCRATCH const PART *from, int type, global void *base, long at, long stride,
                       int count) {
    switch (type) { STORES(STORE_CASE) }
}

// A source that is a constant has one packet, and a mask of 0 for its index.
#define OP_CASE(operands, number, is_real, formula)                                                \
    case number:                                                                                   \
        EACH(e) {                                                                                  \
            operands(READ(x, e & x_mask), READ(y, e & y_mask)) PASTE(KEEP_, is_real)(formula);     \
        }                                                                                          \
        break;
#define KEEP_1(formula) WRITE_PART(to, e, formula)
#define KEEP_0(formula) write_cells(to, e, formula)
#define REAL_CASE(number, is_real, formula) OP_CASE(REAL_OPERANDS, number, is_real, formula)
#define COMPLEX_CASE(number, is_real, formula) OP_CASE(COMPLEX_OPERANDS, number, is_real, formula)

OUTLINE void apply(int op, SCRATCH PART *to, SCRATCH const PART *x, int x_mask,
                   SCRATCH const PART *y, int y_mask, int count) {
    switch (op) {
        REAL_OPS(REAL_CASE) RARE_REAL_OPS(REAL_CASE)
        COMPLEX_OPS(COMPLEX_CASE) RARE_COMPLEX_OPS(COMPLEX_CASE)
    }
}

#if IS_FLOAT
// These pair off the lanes. After MEETINGS rounds, every lane has met all the others.
#define EVENS(x) ((lanes)((x).even, (x).even))
#define ODDS(x) ((lanes)((x).odd, (x).odd))
#define MEETINGS(n) UNROLL for (int n = 1; n < LANES; n *= 2)

// The folds of whole packets from `first` up to `end`. Each lane folds its own elements, and then
// the lanes meet.
INLINE folded sum_packets(SCRATCH const PART *x, int first, int end) {
    lanes sum = READ_PART(x, first), error = ZERO;
    ROLLED for (int e = first + LANES; e < end; e += LANES) {
        const lanes next = READ_PART(x, e);
        ADD_EXACTLY(lanes, sum, error, next)
    }
    MEETINGS(n) {
        const lanes other = ODDS(sum);
        sum = EVENS(sum), error = EVENS(error) + ODDS(error);
        ADD_EXACTLY(lanes, sum, error, other)
    }
    const folded f = {sum.s0, error.s0, 0};
    return f;
}

// A float's bits in the order of the numbers, with -0 below 0. It is its own inverse.
INLINE mask ordered(mask x) { return x ^ (x < 0 & ~SIGN_MASK); }

INLINE folded greatest_of_packets(uint flags, SCRATCH const PART *x, int first, int end) {
    const mask flip = flags & FOLD_LEAST ? SIGN_MASK : 0;
    mask best = ordered(AS_MASK(-INFINITE)), is_nan = 0;
    ROLLED for (int e = first; e < end; e += LANES) {
        const lanes next = READ_PART(x, e);
        const mask key = ordered(AS_MASK(next) ^ flip);
        best = key > best ? key : best, is_nan |= next != next;
    }
    MEETINGS(n) {
        const mask evens = AS_MASK(EVENS(AS_LANES(best))), odds = AS_MASK(ODDS(AS_LANES(best)));
        best = evens > odds ? evens : odds;
    }
    const folded f = {any_lane(is_nan) ? NAN : AS_LANES(ordered(best)).s0, 0, 0};
    return f;
}

INLINE folded place_in_packets(uint flags, SCRATCH const PART *x, int first, int end) {
    folded f = fold_start(flags);
    lanes best = (lanes)f.x;
    mask index = (mask)(MASK_PART)first;
    ROLLED for (int e = first; e < end; e += LANES) {
        const lanes own = READ_PART(x, e), next = flags & FOLD_LEAST ? -own : own;
        const mask wins = (next > best) | ((next != next) & (best == best));
        index = wins ? (mask)(MASK_PART)e : index;
        best = wins ? next : best;
    }
    PART bests[LANES];
    MASK_PART indices[LANES];
    VECTOR(vstore)(best, 0, bests), VECTOR(vstore)(index, 0, indices);
    ROLLED for (int lane = 0; lane < LANES; lane++) {
        const folded own = {bests[lane], 0, (int)indices[lane] + lane};
        f = fold_pair(flags, f, own);
    }
    return f;
}

OUTLINE folded fold_segment(uint flags, SCRATCH const PART *x, int first, int end) {
    folded f = fold_start(flags);
    int e = first;
    if (end - first >= (flags & FOLD_INDEX ? 2 : 1) * LANES) {
        e = end - (end - first) % LANES;
        if (flags & FOLD_SUM) f = sum_packets(x, first, e);
        else if (flags & FOLD_INDEX) f = place_in_packets(flags, x, first, e);
        else f = greatest_of_packets(flags, x, first, e);
    }
    ROLLED for (; e < end; e++) f = fold_element(flags, f, x[e], e);
    return needs_bins(flags, f) ? binned_sum(x, 1, first, end) : f;
}
#endif

// After the slots come one for results that only the next instruction takes, and one whose first
// three packets are that instruction's constants.
#define CELLS ((MOST_SLOTS + 2) * PARTS * PLANE)

typedef struct {
    SCRATCH PART *cells, *previous;
    SCRATCH PART *tiles[MOST_SLOTS + 1];  // where the tile of each slot is now
} workspace;

// Whatever lies past the end of a tile might be a number that takes an op very long.
INLINE void pad(SCRATCH PART *x, int count) {
    if (count % LANES) write_cells(x, count, OF_PARTS(ONE, ZERO));
}

// Finds or loads the inputs that have a bit in `inputs`.
INLINE void load_inputs(const job *j, uint inputs, tile t, workspace *w, POINTERS) {
    ROLLED for (int k = 0; k < j->inputs; k++) {
        if (!(inputs >> k & 1)) continue;
        w->tiles[k] = in_place(j, k, POINTER(k), t, SLOT(k));
        if (w->tiles[k] != SLOT(k)) continue;
        ROLLED for (int e = 0, done; e < t.count; e += done) {
            const run r = find_run(j, k, t.start + e);
            done = min(r.room, t.count - e);
            load_run(SLOT(k) + e, j->type[k], POINTER(k), r.at, j->operand[k].stride[0], done);
        }
        pad(SLOT(k), t.count);
    }
}

// The first source of an instruction that takes no constant.
INLINE SCRATCH const PART *tile_of(const workspace *w, uint word) {
    return field_of(word, 0) == PREVIOUS ? w->previous : w->tiles[field_of(word, 0)];
}

// Notes that the result of an instruction goes to its slot, and gives that.
INLINE SCRATCH PART *result_of(workspace *w, uint word) {
    const uint slot = min(field_of(word, 3), (uint)MOST_SLOTS);
    return w->tiles[slot] = w->previous = SLOT(slot);
}

// Runs an op or a store, and gives the last step that it has done: the next, if that is a store of
// its result and needs no more.
INLINE int run_step(const job *j, int step, tile t, workspace *w, POINTERS) {
    const uint word = j->code[step], op = op_of(word);
    const int count = t.count;
    if (op == OP_STORE) {
        const uint k = field_of(word, 2);
        SCRATCH const PART *x = tile_of(w, word);
        ROLLED for (int e = 0, done; e < count; e += done) {
            const run r = find_run(j, k, t.start + e);
            done = min(r.room, count - e);
            store_run(x + e, j->type[k], POINTER(k), r.at, j->operand[k].stride[0], done);
        }
        return step;
    }
    SCRATCH const PART *from[3];
    int masks[3];
    UNROLL for (int n = 0; n < 3; n++) {
        const uint source = field_of(word, n);
        const bool is_constant = source >= MOST_SLOTS && source != PREVIOUS;
        SCRATCH PART *packet = SLOT(MOST_SLOTS + 1) + n * LANES;
        if (is_constant) write_cells(packet, 0, constant_of(j, source));
        from[n] = is_constant ? packet : source == PREVIOUS ? w->previous : w->tiles[source];
        masks[n] = is_constant ? 0 : -1;
    }
    // A program ends with a store or a fold, so this has a next instruction.
    const uint next = j->code[step + 1], k = field_of(next, 2);
    SCRATCH PART *to = result_of(w, word);
    if (field_of(word, 3) == NO_SLOT && op_of(next) == OP_STORE && field_of(next, 0) == PREVIOUS) {
        w->previous = in_place(j, k, POINTER(k), t, to);
        step += w->previous != to;
        to = w->previous;
    }
    if (op != OP_WHERE) {
        apply(op, to, from[0], masks[0], from[1], masks[1], count);
        return step;
    }
    EACH(e) {
        const mask holds = is_nonzero(READ_PART(from[0], e & masks[0]));
        const value x = READ(from[1], e & masks[1]), y = READ(from[2], e & masks[2]);
        write_cells(to, e, choose(holds, x, y));
    }
    return step;
}
