// Work-item functions that are right for every range, in place of libclc's.
//
// A grid has no offset, and at most 65,535 groups in its second and third dimension. So the driver
// launches a range in pieces, and describes each in the environment registers: 0 to 2 hold its
// first group, 3 to 5 its first item, 6 to 8 the groups of the whole range and 9 its dimensions.

#pragma once

#define GALILEO_REGISTER(name)                                                                     \
    ({                                                                                             \
        uint galileo_word;                                                                         \
        __asm__("mov.b32 %0, %%" #name ";" : "=r"(galileo_word));                                  \
        galileo_word;                                                                              \
    })

#define GALILEO_BY_DIMENSION(name, x, y, z, beyond)                                                \
    static inline __attribute__((always_inline)) uint galileo_##name(uint d) {                     \
        return d == 0   ? GALILEO_REGISTER(x)                                                      \
               : d == 1 ? GALILEO_REGISTER(y)                                                      \
               : d == 2 ? GALILEO_REGISTER(z)                                                      \
                        : beyond;                                                                  \
    }

GALILEO_BY_DIMENSION(first_group, envreg0, envreg1, envreg2, 0)
GALILEO_BY_DIMENSION(first_item, envreg3, envreg4, envreg5, 0)
GALILEO_BY_DIMENSION(groups, envreg6, envreg7, envreg8, 1)
GALILEO_BY_DIMENSION(group, ctaid.x, ctaid.y, ctaid.z, 0)
GALILEO_BY_DIMENSION(items, ntid.x, ntid.y, ntid.z, 1)
GALILEO_BY_DIMENSION(item, tid.x, tid.y, tid.z, 0)

// No range reaches 2^31, so 32 bits hold each result.
#define GALILEO_WORK_ITEM_FUNCTION(name, result)                                                   \
    static inline __attribute__((always_inline)) size_t galileo_##name(uint d) { return result; }

GALILEO_WORK_ITEM_FUNCTION(global_id, galileo_first_item(d) + galileo_group(d) * galileo_items(d) +
                                          galileo_item(d))
GALILEO_WORK_ITEM_FUNCTION(global_offset,
                           galileo_first_item(d) - galileo_first_group(d) * galileo_items(d))
GALILEO_WORK_ITEM_FUNCTION(global_size, galileo_groups(d) * galileo_items(d))
GALILEO_WORK_ITEM_FUNCTION(group_id, galileo_first_group(d) + galileo_group(d))

#define get_global_id galileo_global_id
#define get_global_offset galileo_global_offset
#define get_global_size galileo_global_size
#define get_group_id galileo_group_id
#define get_num_groups(d) ((size_t)galileo_groups(d))
#define get_local_id(d) ((size_t)galileo_item(d))
#define get_local_size(d) ((size_t)galileo_items(d))
#define get_work_dim() GALILEO_REGISTER(envreg9)
