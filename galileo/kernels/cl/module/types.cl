// The element types that OpenCL C lacks. They are structs, so that an operator which would treat
// them as integers or as two separate numbers does not compile.

#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct __attribute__((aligned(16))) {
    double re, im;
} galileo_complex128;
#endif

typedef struct {
    ushort bits;
} galileo_f16;

typedef struct {
    ushort bits;
} galileo_bf16;

typedef struct __attribute__((aligned(4))) {
    galileo_f16 re, im;
} galileo_complex32;

typedef struct __attribute__((aligned(8))) {
    float re, im;
} galileo_complex64;
