// Starts every program: the macros and types that all templates share.
//
// The program defines:
//   PART        the OpenCL type of an element, or of each half of a complex element
//   PART_BYTES  its size
//   PARTS       1, or 2 for a complex element
//   LANES       how many elements a work-item holds in one value: 1, 2, 4, 8 or 16

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define GROUP_OF(items) __attribute__((reqd_work_group_size(items, 1, 1)))

// VECTOR(float) is float8 when LANES is 8, and VECTOR(vload) is vload8.
#if LANES == 1
#define VECTOR(name) name
#else
#define VECTOR(name) PASTE(name, LANES)
#endif

// A floating-point constant of PART's precision: a device without fp64 must see no double.
#if PART_BYTES == 8
#define LITERAL(x) x
#else
#define LITERAL(x) x##f
#endif

// LANES real numbers.
typedef VECTOR(PART) lanes;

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
