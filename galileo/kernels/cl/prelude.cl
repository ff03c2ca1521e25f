// Starts every program: the macros and types that all templates share.

#pragma once
#include "defaults/common.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if IS_CPU
#else
#if IS_MODULE
#else
#include "compilers.cl"
#endif
#endif

// A kernel that indexes an array in its last argument declares that as GIVEN(type, name), and starts
// with TAKE(type, name), which points `name` at it. Some compilers would otherwise copy it to
// memory for each work-item.
#define GIVEN(type, name) type name##_given
#ifndef TAKE
#define TAKE(type, name) const type *const name = &name##_given
#endif

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#ifndef OUTLINE
#define OUTLINE static __attribute__((noinline))
#endif
// Asks the compiler to have computed `x` by this point.
#ifndef SETTLE
#define SETTLE(x)
#endif
#define ROLLED _Pragma("unroll 1")
#define UNROLL _Pragma("unroll")

// An unrolled loop of up to 32 turns whose statement is too long for some compilers' pragma.
#ifndef UNROLLED
#define UNROLLED(i, count, statement) UNROLL for (int i = 0; i < (count); i++) statement
#endif

// Marks a struct of vectors whose padding some compilers would keep in memory.
#ifndef UNPADDED
#define UNPADDED
#endif

#define GROUP_OF(items) __attribute__((reqd_work_group_size(items, 1, 1)))

// Where a CPU kernel keeps its large arrays: on the stack of a real CPU, where PoCL 3.1
// miscompiles some local ones, and in local memory on devices whose private memory is small.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define SCRATCH private
#define PREFETCH(p) __builtin_prefetch((const void *)(size_t)(p))
#else
#define PREFETCH(p)
#ifdef IS_FOR_REAL_CPU
#define SCRATCH private
#else
#define SCRATCH local
#endif
#endif

// VECTOR(float) is float8 when LANES is 8, and VECTOR(vload) is vload8.
#if LANES == 1
#define VECTOR(name) name
#else
#define VECTOR(name) PASTE(name, LANES)
#endif

// AS(int, x) reads the bits of each lane as an int, and TO(int, x) converts its value. PoCL's own
// conversions go lane by lane.
#define AS(type, x) VECTOR(PASTE(as_, type))(x)
#if IS_CPU && defined(__clang__) && LANES > 1
#define TO(type, x) __builtin_convertvector(x, VECTOR(type))
#else
#define TO(type, x) VECTOR(PASTE(convert_, type))(x)
#endif

// The integers of each size in bytes.
#define SIGNED(bytes) PASTE(SIGNED_, bytes)
#define UNSIGNED(bytes) PASTE(u, SIGNED(bytes))
#define SIGNED_1 char
#define SIGNED_2 short
#define SIGNED_4 int
#define SIGNED_8 long

// N values of type P as a vector, at an address that is aligned for one. PoCL's builtins move them
// one at a time, and the optimiser does not always undo that.
#if IS_CPU && defined(__clang__)
#define UNALIGNED(space, P, N, p)                                                                  \
    ((space struct __attribute__((packed, may_alias)) { PASTE(P, N) v; } *)(p))->v
#define LOAD_RUN(space, P, N, p) UNALIGNED(space const, P, N, p)
#define STORE_RUN(space, P, N, p, x) (UNALIGNED(space, P, N, p) = (x))
#else
#define LOAD_RUN(space, P, N, p) PASTE(vload, N)(0, (space const P *)(p))
#define STORE_RUN(space, P, N, p, x) PASTE(vstore, N)(x, 0, (space P *)(p))
#endif

// A floating-point constant of PART's precision: a device without fp64 must see no double.
#if PART_BYTES == 8
#define LITERAL(x) x
#else
#define LITERAL(x) x##f
#endif

// LANES real numbers.
typedef VECTOR(PART) lanes;

// The result of comparing lanes, which is -1 for true, and their bits as integers.
#define MASK_PART SIGNED(PART_BYTES)
typedef VECTOR(MASK_PART) mask;
#define AS_MASK(x) AS(MASK_PART, x)
#define AS_LANES(x) AS(PART, x)

// LANES elements of each size in bytes, as the bits that memory holds.
typedef VECTOR(uchar) bits_1;
typedef VECTOR(ushort) bits_2;
typedef VECTOR(uint) bits_4;
typedef VECTOR(ulong) bits_8;
typedef struct {
    bits_8 re, im;
} bits_16;

// LANES complex numbers. Memory interleaves the parts; registers keep them apart.
typedef struct {
    lanes re, im;
} pair;

// A number that travels as a kernel argument, in the bytes of the kernel's element type.
typedef union {
    ulong bits[2];
    PART part[2];
} number;

INLINE pair make_pair(lanes re, lanes im) {
    pair z = {re, im};
    return z;
}

INLINE pair splat_pair(PART re, PART im) { return make_pair((lanes)re, (lanes)im); }
INLINE pair pair_add(pair a, pair b) { return make_pair(a.re + b.re, a.im + b.im); }
INLINE pair pair_subtract(pair a, pair b) { return make_pair(a.re - b.re, a.im - b.im); }

INLINE pair pair_multiply(pair a, pair b) {
    return make_pair(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// LANES elements of the program's type.
#if PARTS == 2
typedef pair value;
#define splat(parts) splat_pair((parts)[0], (parts)[1])
#else
typedef lanes value;
#define splat(parts) ((lanes)((parts)[0]))
#endif
