// What PoCL needs before a user's source.

#pragma once

// On a CPU with narrow registers, each call with a wide vector would get a warning about the ABI.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

// PoCL 7 leaves a symbol undefined if get_group_id's dimension is not a constant.
#ifdef POCL_DEVICE_ADDRESS_BITS
static inline size_t galileo_any_group_id(uint d) {
    return (get_global_id(d) - get_global_offset(d)) / get_local_size(d);
}

#define get_group_id(d) (__builtin_constant_p(d) ? get_group_id(d) : galileo_any_group_id(d))
#endif
