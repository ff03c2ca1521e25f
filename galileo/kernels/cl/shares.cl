// How a kernel that serves both skeletons shares out a range of elements. A CPU's work-item takes a
// piece of the range alone, and the work-items of a GPU's group take turns in theirs.

#pragma once
#include "prelude.cl"

#if IS_CPU
#define SHARERS 1
#define SHARER 0
#else
#define SHARERS GPU_GROUP
#define SHARER ((int)get_local_id(0))
#endif

// A work-item takes the elements from `first` up to `end`, in steps of SHARERS.
typedef struct {
    long first, end;
} share;

INLINE share find_share(long group, long per_group, long count) {
    const share own = {group * per_group + SHARER, min((group + 1) * per_group, count)};
    return own;
}
