// The CPU skeleton of job.cl. The slots stay in the first-level cache, and each instruction is one
// loop over its tile. A slot has a plane for each part, with room for a packet to overshoot. Where it
// can, an instruction reads an input or writes an output in memory itself, with no slot between.

#pragma once
#include "defaults/cpu.cl"
#include "job.cl"
#if IS_FLOAT
#include "folds.cl"
#endif

#define PLANE (TILE + LANES)
#define SLOT(s) (cells + (s) * PARTS * PLANE)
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
// Each lane folds its own elements, and then the lanes meet.
OUTLINE folded fold_segment(uint flags, SCRATCH const PART *x, int first, int end) {
    folded f = fold_start(flags);
    int e = first;
    if (end - first >= 2 * LANES) {
        lanes best = (lanes)f.x, error = ZERO;
        mask index = (mask)(MASK_PART)first;
        ROLLED for (; e + LANES <= end; e += LANES) {
            lanes next = READ_PART(x, e);
            if (flags & FOLD_SUM) {
                ADD_EXACTLY(lanes, best, error, next)
                continue;
            }
            next = flags & FOLD_LEAST ? -next : next;
            const mask wins = (next > best) | ((next != next) & (best == best));
            index = wins ? (mask)(MASK_PART)e : index;
            best = flags & FOLD_INDEX ? (wins ? next : best) : real_maximum(best, next);
        }
        PART bests[LANES], errors[LANES];
        MASK_PART indices[LANES];
        VECTOR(vstore)(best, 0, bests), VECTOR(vstore)(error, 0, errors);
        VECTOR(vstore)(index, 0, indices);
        ROLLED for (int lane = 0; lane < LANES; lane++) {
            const folded own = {bests[lane], errors[lane], (int)indices[lane] + lane};
            f = fold_pair(flags, f, own);
        }
    }
    ROLLED for (; e < end; e++) f = fold_element(flags, f, x[e], e);
    return needs_bins(flags, f) ? binned_sum(x, 1, first, end) : f;
}
#endif

kernel GROUP_OF(1) void fusion(POINTERS, job j) {
    // After the slots come one for results that only the next instruction takes, and one whose
    // first three packets are that instruction's constants.
    SCRATCH PART cells[(MOST_SLOTS + 2) * PARTS * PLANE] __attribute__((aligned(64)));
    // Where the tile of each slot is now.
    SCRATCH PART *tiles[MOST_SLOTS + 1];
    const uint first = get_group_id(0) * j.tiles_per_item;
    ROLLED for (uint number = first; number < first + j.tiles_per_item; number++) {
        const tile t = find_tile(&j, number);
        const int count = t.count;
        if (t.start >= j.total) break;
        ROLLED for (int k = 0; k < j.inputs; k++) {
            tiles[k] = in_place(&j, k, POINTER(k), t, SLOT(k));
            if (tiles[k] != SLOT(k)) continue;
            ROLLED for (int e = 0, done; e < count; e += done) {
                const run r = find_run(&j, k, t.start + e);
                done = min(r.room, count - e);
                load_run(SLOT(k) + e, j.type[k], POINTER(k), r.at, j.operand[k].stride[0], done);
            }
            // Whatever lies past the end might be a number that takes an op very long.
            if (count % LANES) write_cells(SLOT(k), count, OF_PARTS(ONE, ZERO));
        }

        SCRATCH PART *previous = cells;
        ROLLED for (int step = 0; step < j.steps; step++) {
            const uint word = j.code[step], op = op_of(word), k = field_of(word, 2);
            SCRATCH const PART *from[3];
            int masks[3];
            UNROLL for (int n = 0; n < 3; n++) {
                const uint source = n == 0 || op < OP_STORE ? field_of(word, n) : PREVIOUS;
                const bool is_constant = source >= MOST_SLOTS && source != PREVIOUS;
                SCRATCH PART *packet = SLOT(MOST_SLOTS + 1) + n * LANES;
                if (is_constant) write_cells(packet, 0, constant_of(&j, source));
                from[n] = is_constant ? packet : source == PREVIOUS ? previous : tiles[source];
                masks[n] = is_constant ? 0 : -1;
            }
            if (op == OP_STORE) {
                const long stride = j.operand[k].stride[0];
                ROLLED for (int e = 0, done; e < count; e += done) {
                    const run r = find_run(&j, k, t.start + e);
                    done = min(r.room, count - e);
                    store_run(from[0] + e, j.type[k], POINTER(k), r.at, stride, done);
                }
                continue;
            }
#if IS_FLOAT
            if (op == OP_FOLD) {
                ROLLED for (int s = 0, e = 0; e < count; s++, e += j.segment) {
                    const int end = min(e + (int)j.segment, count);
                    const folded f = fold_segment(field_of(word, 1), from[0], e, end);
                    fold_finish(&j, word, POINTER(k), POINTER(k + 1), number, t, s, f);
                }
                continue;
            }
#endif
            const uint slot = min(field_of(word, 3), (uint)MOST_SLOTS), next = j.code[step + 1];
            SCRATCH PART *to = SLOT(slot);
            // The last instruction is a store or a fold, so this one has a next.
            if (slot == MOST_SLOTS && op_of(next) == OP_STORE && field_of(next, 0) == PREVIOUS) {
                to = in_place(&j, field_of(next, 2), POINTER(field_of(next, 2)), t, to);
                step += to != SLOT(slot);
            }
            tiles[slot] = previous = to;
            if (op != OP_WHERE) {
                apply(op, to, from[0], masks[0], from[1], masks[1], count);
                continue;
            }
            EACH(e) {
                const mask holds = is_nonzero(READ_PART(from[0], e & masks[0]));
                const value x = READ(from[1], e & masks[1]), y = READ(from[2], e & masks[2]);
                write_cells(to, e, choose(holds, x, y));
            }
        }
    }
}
