// For PoCL, when it compiles a built-in GPU program.

#pragma once

#ifdef POCL_DEVICE_ADDRESS_BITS
// It puts barriers in each loop that all work-items take alike, and copies the rest of the kernel for
// each barrier under a condition. The term, which is 0, hides that the arguments are alike for all.
#define TAKE(type, name) const type *const name = &name##_given + get_local_id(1)
#endif
