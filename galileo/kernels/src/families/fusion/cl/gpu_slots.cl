// A GPU's slots, and the moves between them and memory. A slot holds its elements as memory does.

#pragma once
#include "job.cl"
#if HAS_ASYNC_COPY
#include "async_copies.cl"
#endif

#define EACH(i) UNROLL for (int i = 0; i < PACKETS_PER_THREAD; i++)

#if PARTS == 2
typedef PASTE(PART, 4) packet;
INLINE value unpack(packet p) { return make_pair(p.even, p.odd); }
INLINE packet pack(value x) { return (packet)(x.re.x, x.im.x, x.re.y, x.im.y); }
#else
typedef lanes packet;
INLINE value unpack(packet p) { return p; }
INLINE packet pack(value x) { return x; }
#endif

// Where this work-item's packet `i` starts in the tile, and how many of its lanes are in use.
INLINE int first_of(int i) { return (i * GROUP + (int)get_local_id(0)) * LANES; }
INLINE int count_of(tile t, int i) { return min(t.count - first_of(i), LANES); }

INLINE local PART *cell_at(local packet *cells, uint slot, int element) {
    return (local PART *)cells + (slot * TILE + element) * PARTS;
}

INLINE value read_slot(local packet *cells, uint slot, int i) {
    return unpack(*(local packet *)cell_at(cells, slot, first_of(i)));
}

INLINE void write_slot(local packet *cells, uint slot, int i, value x) {
    *(local packet *)cell_at(cells, slot, first_of(i)) = pack(x);
}

// This work-item's packets of a slot or a constant.
INLINE void fetch_source(const job *j, local packet *cells, uint source, value *to) {
    if (source < MOST_SLOTS) {
        EACH(i) to[i] = read_slot(cells, source, i);
    } else {
        const value repeated = constant_of(j, source);
        EACH(i) to[i] = repeated;
    }
}

// All packets are asked for before the first is used.
#define LOAD_CASE(number, name, bytes, parts)                                                      \
    case number: {                                                                                 \
        bits_##bytes x[PACKETS_PER_THREAD];                                                        \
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
    long at[PACKETS_PER_THREAD];
    int counts[PACKETS_PER_THREAD];
    bool crosses_rows = false;
    EACH(i) {
        const run r = find_run(j, k, t.start + first_of(i));
        at[i] = r.at, counts[i] = min(count_of(t, i), r.room);
        crosses_rows |= r.room < count_of(t, i);
    }
    switch (j->type[k]) { LOADS(LOAD_CASE) }
    if (!crosses_rows) return;
    ROLLED for (int i = 0; i < PACKETS_PER_THREAD; i++) {
        const int room = find_run(j, k, t.start + first_of(i)).room;
        ROLLED for (int e = first_of(i) + room; e < first_of(i) + count_of(t, i); e++) {
            const value x = load_element(j->type[k], base, find_run(j, k, t.start + e).at);
            cell_at(cells, k, e)[0] = RE(x).x;
#if PARTS == 2
            cell_at(cells, k, e)[1] = x.im.x;
#endif
        }
    }
}

#define STORE_CASE(number, bytes, formula)                                                         \
    case number:                                                                                   \
        if (is_whole && (size_t)((global uchar *)base + at * bytes) % (LANES * bytes) == 0) {      \
            EACH(i) {                                                                              \
                const value x = previous[i];                                                       \
                put_whole_##bytes(base, at + first_of(i), formula);                                \
            }                                                                                      \
            break;                                                                                 \
        }                                                                                          \
        EACH(i) {                                                                                  \
            const value x = previous[i];                                                           \
            if (count_of(t, i) > 0)                                                                \
                put_##bytes(base, at + first_of(i) * stride, stride, count_of(t, i), formula);     \
        }                                                                                          \
        break;

INLINE void store_output(const job *j, uint k, global void *base, tile t, const value *previous) {
    const long stride = j->operand[k].stride[0], at = j->operand[k].first + t.start * stride;
    const bool is_whole = stride == 1 && t.count == TILE;
    switch (j->type[k]) { STORES(STORE_CASE) }
}

#define STORE_RUN_CASE(number, bytes, formula)                                                     \
    case number:                                                                                   \
        put_##bytes(base, r.at, j->operand[k].stride[0], count, formula);                          \
        break;

// Stores `slot` to an output that no one stride leads through. A packet goes whole if it lies in
// one row, and otherwise element by element.
INLINE void store_rows(const job *j, uint k, global void *base, tile t, local packet *cells,
                       uint slot) {
    ROLLED for (int i = 0; i < PACKETS_PER_THREAD; i++) {
        const int first = first_of(i), end = first + count_of(t, i);
        ROLLED for (int e = first, count; e < end; e += count) {
            const run r = find_run(j, k, t.start + e);
            const bool is_in_one_row = e == first && r.room >= end - first;
            local const PART *cell = cell_at(cells, slot, e);
            const value x = is_in_one_row ? read_slot(cells, slot, i) : splat(cell);
            count = is_in_one_row ? end - first : 1;
            switch (j->type[k]) { STORES(STORE_RUN_CASE) }
        }
    }
}

#if HAS_ASYNC_COPY && LANES * BYTES >= 16
// Starts copying input `k` with no register in between, so that all inputs are under way at once.
// Gives false if it does not lie in memory as it would in its slot.
INLINE bool start_input(const job *j, int k, global const void *base, tile t, local packet *cells) {
    global const packet *from = (global const packet *)((global const PART *)base +
                                                        (j->operand[k].first + t.start) * PARTS);
    if (j->type[k] == DTYPE_NUMBER && j->is_flat[k] && j->operand[k].stride[0] == 1 &&
        t.count == TILE && (size_t)from % 16 == 0) {
        EACH(i) UNROLL for (int byte = 0; byte < sizeof(packet); byte += 16) {
            async_copy(cell_at(cells, k, first_of(i)), from + first_of(i) / LANES, byte);
        }
        return true;
    }
    return false;
}
#endif
