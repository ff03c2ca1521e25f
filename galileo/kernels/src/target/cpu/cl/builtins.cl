// The built-in functions of OpenCL C that the CPU templates use, for programs that clang compiles
// to ordinary functions. The types and the as_ functions come from clang's opencl-c-base.h.

#pragma once
#include "generic.cl"

// Groups have one work-item. The compiler gives each kernel these two parameters, so only a kernel
// itself can ask for its place.
#define get_group_id(d) galileo_group
#define get_global_id(d) galileo_group
#define get_num_groups(d) galileo_groups
#define get_global_size(d) galileo_groups

#define fabs __builtin_elementwise_abs
#define sqrt __builtin_elementwise_sqrt
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define trunc __builtin_elementwise_trunc
#define rint __builtin_elementwise_roundeven
#define copysign __builtin_elementwise_copysign
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max

// These serve single numbers only.
#define isfinite __builtin_isfinite
#define signbit __builtin_signbit
BUILTIN ulong abs(long x) { return x < 0 ? -(ulong)x : x; }
BUILTIN uint clz(uint x) { return __builtin_clzg(x, 32); }
BUILTIN ulong clz(ulong x) { return __builtin_clzg(x, 64); }
BUILTIN ulong mul_hi(ulong a, ulong b) { return (__uint128_t)a * b >> 64; }

#define N 2
#include "vector_builtins.cl"
#define N 4
#include "vector_builtins.cl"
#define N 8
#include "vector_builtins.cl"
#define N 16
#include "vector_builtins.cl"

BUILTIN float vload_half(size_t at, global const half *p) {
    const ushort2 bits = ((global const ushort *)p)[at];
    return vload_half2(0, (const half *)&bits).x;
}

BUILTIN float vload_half(size_t at, const half *p) {
    const ushort2 bits = ((const ushort *)p)[at];
    return vload_half2(0, (const half *)&bits).x;
}

BUILTIN void vstore_half(float x, size_t at, half *p) {
    ushort2 bits;
    vstore_half2((float2)x, 0, (half *)&bits);
    ((ushort *)p)[at] = bits.x;
}

BUILTIN void vstore_half(float x, size_t at, global half *p) {
    ushort bits;
    vstore_half(x, 0, (half *)&bits);
    ((global ushort *)p)[at] = bits;
}

// A kernel may run on the caller's thread, which may flush subnormals, round otherwise or trap.
// These put the usual mode in place for a kernel, and the caller's back.
#ifdef __x86_64__
#define USUAL_MODE 0x1f80u
#define MODE_FLAGS 0x3fu
#define READ_MODE() __builtin_ia32_stmxcsr()
#define WRITE_MODE(mode) __builtin_ia32_ldmxcsr(mode)
#else
#define USUAL_MODE 0u
#define MODE_FLAGS 0u
#define READ_MODE() __builtin_arm_rsr64("fpcr")
#define WRITE_MODE(mode) __builtin_arm_wsr64("fpcr", mode)
#endif

BUILTIN ulong galileo_enter(void) {
    const ulong mode = READ_MODE();
    if ((mode & ~MODE_FLAGS) != USUAL_MODE) WRITE_MODE(USUAL_MODE);
    return mode;
}

BUILTIN void galileo_leave(ulong mode) {
    if ((mode & ~MODE_FLAGS) != USUAL_MODE) WRITE_MODE(mode);
}
