// How the work-items of a group share the lines of a scheduled transform.

#pragma once
#include "schedule.cl"
#include "fft_instructions.cl"
#include "high_product.cl"

// The lines that a group has, and where each starts.
typedef struct {
    local lines *starts;
    local cell *cells;
    int count, pitch;
    uint reciprocal;  // of the count
} tile;

// Numbers the `per_line` pieces of work of each line, along the lines or across them.
typedef struct {
    int total, minor;
    uint reciprocal;
    bool is_columnar;
} sharing;

INLINE uint reciprocal_of(int n) { return 0x7fffffffu / (uint)n + 1; }

INLINE sharing share_by(const tile *t, int per_line, uint reciprocal, bool is_columnar) {
    return (sharing){t->count * per_line, is_columnar ? t->count : per_line,
                     is_columnar ? t->reciprocal : reciprocal, is_columnar};
}

INLINE sharing share(const tile *t, int per_line, bool is_columnar) {
    return share_by(t, per_line, reciprocal_of(per_line), is_columnar);
}

// Piece e: its line in x, and its number within the line in y.
INLINE int2 piece(sharing s, int e) {
    const int major = high_product(2 * (uint)e, s.reciprocal), minor = e - major * s.minor;
    return s.is_columnar ? (int2)(minor, major) : (int2)(major, minor);
}

#define FOR_EACH_PIECE(e, s)                                                                       \
    ROLLED for (int e = get_local_id(0); e < (s).total; e += (int)get_local_size(0))
