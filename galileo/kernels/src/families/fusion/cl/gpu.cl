// The GPU skeleton of job.cl. A group takes one tile, and a work-item HELD packets of it. The
// previous result stays in registers. The slots are local memory in which, but for folds, each
// work-item touches only its own packets, so there are no barriers.

#define EACH(i) UNROLL for (int i = 0; i < HELD; i++)
#define FIRST_OF(i) (((i) * GROUP + (int)get_local_id(0)) * LANES)
#define COUNT_OF(i) min(t.count - FIRST_OF(i), LANES)
#define CELL(slot, e) ((local PART *)cells + ((slot) * TILE + (e)) * PARTS)

// A slot holds its elements as memory does.
#if PARTS == 2
typedef PASTE(PART, 4) packet;
#define UNPACK(p) make_pair((p).even, (p).odd)
#define PACK(x) ((packet)((x).re.x, (x).im.x, (x).re.y, (x).im.y))
#else
typedef lanes packet;
#define UNPACK(p) (p)
#define PACK(x) (x)
#endif

INLINE value read_slot(local packet *cells, uint slot, int i) {
    const packet p = *(local packet *)CELL(slot, FIRST_OF(i));
    return UNPACK(p);
}

INLINE void write_slot(local packet *cells, uint slot, int i, value x) {
    *(local packet *)CELL(slot, FIRST_OF(i)) = PACK(x);
}

#define FETCH_SOURCE(to, source)                                                                   \
    if (source < MOST_SLOTS) {                                                                     \
        EACH(i) to[i] = read_slot(cells, source, i);                                               \
    } else {                                                                                       \
        const value constant_value = CONSTANT(*j, source);                                         \
        EACH(i) to[i] = constant_value;                                                            \
    }

// All packets are asked for before the first is used.
#define LOAD_CASE(number, name, bytes, parts)                                                      \
    case number: {                                                                                 \
        bits_##bytes x[HELD];                                                                      \
        EACH(i) {                                                                                  \
            x[i] = counts[i] > 0 ? fetch_##bytes(base, at[i], stride, counts[i])                   \
                                 : repeat_##bytes((number_type){{0, 0}});                          \
        }                                                                                          \
        EACH(i) write_slot(cells, k, i, WIDEN_##parts(name, x[i]));                                \
        break;                                                                                     \
    }

#define ELEMENT_CASE(number, name, bytes, parts)                                                   \
    case number: {                                                                                 \
        const bits_##bytes x = fetch_##bytes(base, at, 0, 1);                                      \
        return WIDEN_##parts(name, x);                                                             \
    }

typedef number number_type;

INLINE value load_element(int type, global const void *base, long at) {
    switch (type) {
    default:
        LOADS(ELEMENT_CASE)
    }
}

INLINE void load_input(const job *j, int k, global const void *base, tile t, local packet *cells) {
    const long stride = j->operand[k].stride[0];
    long at[HELD];
    int counts[HELD];
    bool crosses_rows = false;
    EACH(i) {
        const run r = find_run(j, k, t.start + FIRST_OF(i));
        at[i] = r.at, counts[i] = min(COUNT_OF(i), r.room);
        crosses_rows |= r.room < COUNT_OF(i);
    }
    switch (j->type[k]) { LOADS(LOAD_CASE) }
    if (!crosses_rows) return;
    ROLLED for (int i = 0; i < HELD; i++) {
        const int room = find_run(j, k, t.start + FIRST_OF(i)).room;
        ROLLED for (int e = FIRST_OF(i) + room; e < FIRST_OF(i) + COUNT_OF(i); e++) {
            const value x = load_element(j->type[k], base, find_run(j, k, t.start + e).at);
            CELL(k, e)[0] = RE(x).x;
#if PARTS == 2
            CELL(k, e)[1] = x.im.x;
#endif
        }
    }
}

#define STORE_CASE(number, bytes, formula)                                                         \
    case number:                                                                                   \
        if (is_whole && (size_t)((global uchar *)base + at * bytes) % (LANES * bytes) == 0) {      \
            EACH(i) {                                                                              \
                const value x = held[i];                                                           \
                put_whole_##bytes(base, at + FIRST_OF(i), formula);                                \
            }                                                                                      \
            break;                                                                                 \
        }                                                                                          \
        EACH(i) {                                                                                  \
            const value x = held[i];                                                               \
            if (COUNT_OF(i) > 0)                                                                   \
                put_##bytes(base, at + FIRST_OF(i) * stride, stride, COUNT_OF(i), formula);        \
        }                                                                                          \
        break;

#if IS_FLOAT
// Each segment gets a team of work-items, whose results meet in a tree.
INLINE void fold_tile(const job *j, uint word, global void *values, global void *indices, tile t,
                      local const PART *x, local folded *tree) {
    const uint flags = FIELD(word, 1), item = get_local_id(0);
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
        EACH(i) { operands(held[i], other[i]) PASTE(KEEP_, is_real)(held[i], formula); }           \
        break;
#define RARE_CASE(operands, number, is_real, formula)                                              \
    case number: {                                                                                 \
        operands(held[0], other[0]) PASTE(KEEP_, is_real)(result, formula);                        \
        break;                                                                                     \
    }
#define REAL_CASE(number, is_real, formula) OP_CASE(REAL_OPERANDS, number, is_real, formula)
#define COMPLEX_CASE(number, is_real, formula) OP_CASE(COMPLEX_OPERANDS, number, is_real, formula)
#define RARE_REAL_CASE(number, is_real, formula) RARE_CASE(REAL_OPERANDS, number, is_real, formula)
#define RARE_COMPLEX_CASE(number, is_real, formula) \
    RARE_CASE(COMPLEX_OPERANDS, number, is_real, formula)

#define OR_IS(number, is_real, formula) | (op == number)

INLINE void run_step(const job *j, uint word, tile t, local packet *cells, value *held, POINTERS) {
    const uint op = OP_OF(word), k = FIELD(word, 2);
    const uint first = FIELD(word, 0), second = FIELD(word, 1);
    value other[HELD];
    // These take less time than the search among all ops, or the spreading of a constant.
    if ((0 QUICK_OPS(OR_IS)) & (second != PREVIOUS)) {
        if (first != PREVIOUS) FETCH_SOURCE(held, first)
        if (second < MOST_SLOTS) {
            EACH(i) other[i] = read_slot(cells, second, i);
            switch (op) { default: QUICK_OPS(REAL_CASE) }
        } else {
            EACH(i) other[i] = CONSTANT(*j, second);
            switch (op) { default: QUICK_OPS(REAL_CASE) }
        }
        return;
    }
    if (op < FIRST_BINARY || op >= OP_STORE || second == PREVIOUS) {
        EACH(i) other[i] = held[i];
    } else FETCH_SOURCE(other, second)
    if (first != PREVIOUS) FETCH_SOURCE(held, first)

    switch (op) {
        REAL_OPS(REAL_CASE)
        COMPLEX_OPS(COMPLEX_CASE)
    case OP_WHERE:
        EACH(i) {
            const mask holds = is_nonzero(RE(held[i]));
            const value rest = k < MOST_SLOTS ? read_slot(cells, k, i) : CONSTANT(*j, k);
            held[i] = CHOOSE(holds, other[i], rest);
        }
        break;
    case OP_STORE: {
        global void *base = POINTER(k);
        const long stride = j->operand[k].stride[0], at = j->operand[k].first + t.start * stride;
        const bool is_whole = stride == 1 && t.count == TILE;
        switch (j->type[k]) { STORES(STORE_CASE) }
        break;
    }
    case OP_FOLD: // which goes on from the slot
        break;
    default:
        // The packets move up in turn, so that each long formula is compiled once.
        ROLLED for (int turn = 0; turn < HELD; turn++) {
            value result = held[0];
            switch (op) { RARE_REAL_OPS(RARE_REAL_CASE) RARE_COMPLEX_OPS(RARE_COMPLEX_CASE) }
            UNROLL for (int i = 1; i < HELD; i++)
                held[i - 1] = held[i], other[i - 1] = other[i];
            held[HELD - 1] = result;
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
        // Copies that pass no register let all inputs be under way at once.
        global const packet *from =
            (global const packet *)((global const PART *)base +
                                    (j.operand[k].first + t.start) * PARTS);
        if (j.type[k] == DTYPE_NUMBER && j.is_flat[k] && j.operand[k].stride[0] == 1 &&
            t.count == TILE && (size_t)from % 16 == 0) {
            EACH(i) UNROLL for (int byte = 0; byte < sizeof(packet); byte += 16)
                async_copy(CELL(k, FIRST_OF(i)), from + FIRST_OF(i) / LANES, byte);
            continue;
        }
#endif
        load_input(&j, k, base, t, cells);
    }
#if HAS_ASYNC_COPY
    async_wait_all();
#endif

    value held[HELD];
    EACH(i) held[i] = OF_PARTS(ZERO, ZERO);
    ROLLED for (int step = 0; step < j.steps; step++) {
        const uint word = j.code[step], slot = FIELD(word, 3);
        run_step(&j, word, t, cells, held, p0, p1, p2, p3, p4, p5, p6, p7, p8, p9);
        if (slot == NO_SLOT) continue;
        EACH(i) write_slot(cells, slot, i, held[i]);
#if IS_FLOAT
        const uint k = FIELD(word, 2);
        if (OP_OF(word) == OP_FOLD)
            fold_tile(&j, word, POINTER(k), POINTER(k + 1), t, CELL(slot, 0), tree);
#endif
    }
}
