// For clang, when it compiles for an AMD GPU.

#pragma once

#ifdef __AMDGCN__
// It takes a struct apart into registers, and puts it together again in scratch memory to index it.
// In OpenCL C 2.0 a pointer can reach the launch's own arguments, which end where hidden ones start.
#if __OPENCL_C_VERSION__ >= 200
#define IN_ARGUMENTS __attribute__((address_space(4)))
#define TAKE(type, name)                                                                           \
    _Static_assert(sizeof(type) % 8 == 0, "the hidden arguments are aligned to 8 bytes");          \
    const type *const name =                                                                       \
        (const type *)((IN_ARGUMENTS const type *)(ulong)__builtin_amdgcn_implicitarg_ptr() - 1)
#endif

// A call would keep its return address in scratch memory.
#define OUTLINE static inline __attribute__((always_inline))

// It otherwise puts off arithmetic past later loads, until their operands fill the registers.
#define SETTLE(x) __asm__ volatile("" : "+v"(x)::"memory")

#ifdef __GFX9__
#define SHUFFLE_WIDTH 64
#else
#define SHUFFLE_WIDTH 32
#endif

static inline __attribute__((always_inline)) uint subgroup_word(uint x, int distance) {
    return __builtin_amdgcn_ds_bpermute(((uint)get_local_id(0) ^ distance) << 2, x);
}
#endif
