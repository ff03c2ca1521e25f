// Arguments that take a tensor of any offset and strides.

#pragma once
#include "defaults.cl"

// Mirrors `ViewLayout` in module/signature.rs. The offset and the strides count elements.
typedef struct {
    long offset, count;
    int ndim, is_contiguous;
    long shape[GALILEO_VIEW_DIMS], strides[GALILEO_VIEW_DIMS];
} galileo_layout;

// Declares the argument `x`, as in GALILEO_VIEW(const float, x). GALILEO_PASS(x) hands it to a
// function that declares it likewise.
#define GALILEO_VIEW(type, x) global type *GALILEO_BASE(x), galileo_layout GALILEO_LAYOUT(x)
#define GALILEO_PASS(x) GALILEO_BASE(x), GALILEO_LAYOUT(x)

// Every macro pastes through these, so all agree on a name that is itself a macro, as `length` is
// on PoCL.
#define GALILEO_BASE(x) galileo_base_##x
#define GALILEO_LAYOUT(x) galileo_layout_##x

#define GALILEO_DATA(x) (GALILEO_BASE(x) + GALILEO_LAYOUT(x).offset)
#define GALILEO_COUNT(x) (GALILEO_LAYOUT(x).count)
#define GALILEO_NDIM(x) (GALILEO_LAYOUT(x).ndim)
#define GALILEO_SIZE(x, d) (GALILEO_LAYOUT(x).shape[d])
#define GALILEO_STRIDE(x, d) (GALILEO_LAYOUT(x).strides[d])

// The element with the running number `i` in row-major order, or with these indices.
#define GALILEO_AT(x, i) GALILEO_DATA(x)[galileo_distance(&GALILEO_LAYOUT(x), i)]
#define GALILEO_STEPS(x, d, i) ((long)(i) * GALILEO_STRIDE(x, d))
#define GALILEO_AT2(x, i, j) GALILEO_DATA(x)[GALILEO_STEPS(x, 0, i) + GALILEO_STEPS(x, 1, j)]
#define GALILEO_AT3(x, i, j, k)                                                                    \
    GALILEO_DATA(x)[GALILEO_STEPS(x, 0, i) + GALILEO_STEPS(x, 1, j) + GALILEO_STEPS(x, 2, k)]

static inline __attribute__((always_inline)) long galileo_distance(const galileo_layout *layout,
                                                                   ulong number) {
    if (layout->is_contiguous) return number;
    long distance = 0;
    for (int d = layout->ndim - 1; d > 0; d--) {
        const ulong rest = number / layout->shape[d];
        distance += (long)(number - rest * layout->shape[d]) * layout->strides[d];
        number = rest;
    }
    return distance + (long)number * layout->strides[0];
}
