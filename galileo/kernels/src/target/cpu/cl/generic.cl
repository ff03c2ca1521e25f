// What the built-in functions are written with.

#pragma once
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN static inline __attribute__((always_inline, overloadable))

// OF_N(float) is float8 when N is 8.
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define OF_N(name) JOIN(name, N)
#define CONVERT(type, x) __builtin_convertvector(x, OF_N(type))
