/*
 * Galileo: precompiled kernels for any OpenCL device. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Status    A call that can fail returns GALILEO_OK or the class of its failure. It then leaves
 *           its outputs untouched, and galileo_last_error() names the cause.
 * Handles   Each is reference counted and usable from any thread. A call that stores a handle in
 *           `*out` gives the caller one reference. Releasing NULL does nothing, and a handle may be
 *           released while work that uses it is under way.
 * Queues    Ops enqueue their work and return; reads wait. A NULL queue is the default queue of
 *           the operands' context.
 * Options   NULL means the defaults. Otherwise start from galileo_<x>_options_init(&o, sizeof o).
 * _into     These forms need an output of the result's exact shape, and of its kind of type or a
 *           higher one. It may overlap the inputs, but its own elements may not overlap.
 */

#ifndef GALILEO_H
#define GALILEO_H

/* Generated from galileo-capi and the op tables by `make generate`. */

#include <stddef.h>
#include <stdint.h>

// The most dimensions that a tensor can have.
#define GALILEO_MAX_DIMS 16

// Element types. A complex element is its real part, then its imaginary part.
#define GALILEO_DTYPE_BOOL 1
#define GALILEO_DTYPE_I8 2
#define GALILEO_DTYPE_I16 3
#define GALILEO_DTYPE_I32 4
#define GALILEO_DTYPE_I64 5
#define GALILEO_DTYPE_U8 6
#define GALILEO_DTYPE_U16 7
#define GALILEO_DTYPE_U32 8
#define GALILEO_DTYPE_U64 9
#define GALILEO_DTYPE_F16 10
#define GALILEO_DTYPE_BF16 11
#define GALILEO_DTYPE_F32 12
#define GALILEO_DTYPE_F64 13
#define GALILEO_DTYPE_COMPLEX32 14
#define GALILEO_DTYPE_COMPLEX64 15
#define GALILEO_DTYPE_COMPLEX128 16

// The absolute value, or the modulus of a complex number.
#define GALILEO_UNARY_ABS 1
// The negated value.
#define GALILEO_UNARY_NEGATIVE 2
// -1, 0 or 1, or a complex number divided by its modulus. NaN stays NaN.
#define GALILEO_UNARY_SIGN 3
// The complex conjugate.
#define GALILEO_UNARY_CONJ 4
// The principal square root.
#define GALILEO_UNARY_SQRT 5
// The exponential function.
#define GALILEO_UNARY_EXP 6
// The principal natural logarithm.
#define GALILEO_UNARY_LOG 7
// The sine of an angle in radians.
#define GALILEO_UNARY_SIN 8
// The cosine of an angle in radians.
#define GALILEO_UNARY_COS 9
// The hyperbolic tangent.
#define GALILEO_UNARY_TANH 10
// The principal inverse cosine.
#define GALILEO_UNARY_ACOS 11
// The principal inverse hyperbolic cosine.
#define GALILEO_UNARY_ACOSH 12
// The angle of a complex number from the positive real axis, from -pi to pi.
#define GALILEO_UNARY_ANGLE 13
// The principal inverse sine.
#define GALILEO_UNARY_ASIN 14
// The principal inverse hyperbolic sine.
#define GALILEO_UNARY_ASINH 15
// The principal inverse tangent.
#define GALILEO_UNARY_ATAN 16
// The principal inverse hyperbolic tangent.
#define GALILEO_UNARY_ATANH 17
// Each bit flipped.
#define GALILEO_UNARY_BITWISE_INVERT 18
// The real cube root.
#define GALILEO_UNARY_CBRT 19
// The least whole number that is not less.
#define GALILEO_UNARY_CEIL 20
// The hyperbolic cosine.
#define GALILEO_UNARY_COSH 21
// The error function.
#define GALILEO_UNARY_ERF 22
// 1 - erf(x), accurate where that is tiny.
#define GALILEO_UNARY_ERFC 23
// 2 to the power x.
#define GALILEO_UNARY_EXP2 24
// exp(x) - 1, accurate near 0.
#define GALILEO_UNARY_EXPM1 25
// The greatest whole number that is not greater.
#define GALILEO_UNARY_FLOOR 26
// The imaginary part.
#define GALILEO_UNARY_IMAG 27
// Whether no part is infinite or NaN.
#define GALILEO_UNARY_ISFINITE 28
// Whether a part is infinite.
#define GALILEO_UNARY_ISINF 29
// Whether a part is NaN.
#define GALILEO_UNARY_ISNAN 30
// The principal logarithm to base 10.
#define GALILEO_UNARY_LOG10 31
// log(1 + x), accurate near 0.
#define GALILEO_UNARY_LOG1P 32
// The principal logarithm to base 2.
#define GALILEO_UNARY_LOG2 33
// Whether it is zero.
#define GALILEO_UNARY_LOGICAL_NOT 34
// The value itself.
#define GALILEO_UNARY_POSITIVE 35
// The real part.
#define GALILEO_UNARY_REAL 36
// 1 / x, which for integers is rounded towards zero.
#define GALILEO_UNARY_RECIPROCAL 37
// The nearest whole number, or the even one of two.
#define GALILEO_UNARY_ROUND 38
// 1 / sqrt(x).
#define GALILEO_UNARY_RSQRT 39
// The logistic function 1 / (1 + exp(-x)).
#define GALILEO_UNARY_SIGMOID 40
// Whether the sign bit is set, as it is for -0.
#define GALILEO_UNARY_SIGNBIT 41
// The hyperbolic sine.
#define GALILEO_UNARY_SINH 42
// x times x.
#define GALILEO_UNARY_SQUARE 43
// The tangent of an angle in radians.
#define GALILEO_UNARY_TAN 44
// The nearest whole number towards zero.
#define GALILEO_UNARY_TRUNC 45
// The inverse of the error function.
#define GALILEO_UNARY_ERFINV 46
// The natural logarithm of the absolute value of the gamma function.
#define GALILEO_UNARY_LGAMMA 47
// sin(pi x) / (pi x), which is 1 at 0.
#define GALILEO_UNARY_SINC 48
// The sum.
#define GALILEO_BINARY_ADD 1
// The difference.
#define GALILEO_BINARY_SUBTRACT 2
// The product.
#define GALILEO_BINARY_MULTIPLY 3
// The true quotient.
#define GALILEO_BINARY_DIVIDE 4
// The larger operand, or NaN if either is NaN.
#define GALILEO_BINARY_MAXIMUM 5
// The angle of the point (x2, x1) from the positive x axis, from -pi to pi.
#define GALILEO_BINARY_ATAN2 6
// The bits that are set in both.
#define GALILEO_BINARY_BITWISE_AND 7
// x1 shifted left. A count outside the type's width gives 0.
#define GALILEO_BINARY_BITWISE_LEFT_SHIFT 8
// The bits that are set in either.
#define GALILEO_BINARY_BITWISE_OR 9
// x1 shifted right, keeping its sign. A count outside the type's width gives 0 or -1.
#define GALILEO_BINARY_BITWISE_RIGHT_SHIFT 10
// The bits that are set in exactly one.
#define GALILEO_BINARY_BITWISE_XOR 11
// The complex number with these real and imaginary parts.
#define GALILEO_BINARY_COMPLEX 12
// The size of x1 with the sign of x2.
#define GALILEO_BINARY_COPYSIGN 13
// Whether they are equal.
#define GALILEO_BINARY_EQUAL 14
// The quotient rounded down. An integer divided by 0 gives 0.
#define GALILEO_BINARY_FLOOR_DIVIDE 15
// Whether x1 > x2.
#define GALILEO_BINARY_GREATER 16
// Whether x1 >= x2.
#define GALILEO_BINARY_GREATER_EQUAL 17
// The square root of the sum of their squares, without overflow on the way.
#define GALILEO_BINARY_HYPOT 18
// Whether x1 < x2.
#define GALILEO_BINARY_LESS 19
// Whether x1 <= x2.
#define GALILEO_BINARY_LESS_EQUAL 20
// log(exp(x1) + exp(x2)), without overflow on the way.
#define GALILEO_BINARY_LOGADDEXP 21
// Whether neither is zero.
#define GALILEO_BINARY_LOGICAL_AND 22
// Whether either is not zero.
#define GALILEO_BINARY_LOGICAL_OR 23
// Whether exactly one is zero.
#define GALILEO_BINARY_LOGICAL_XOR 24
// The smaller operand, or NaN if either is NaN.
#define GALILEO_BINARY_MINIMUM 25
// The next value of the type after x1, towards x2.
#define GALILEO_BINARY_NEXTAFTER 26
// Whether they differ.
#define GALILEO_BINARY_NOT_EQUAL 27
// x1 to the power x2. A negative power of an integer is rounded towards zero.
#define GALILEO_BINARY_POW 28
// What floor_divide leaves, with the sign of x2. An integer divided by 0 leaves 0.
#define GALILEO_BINARY_REMAINDER 29
// The larger operand, or the other if one is NaN.
#define GALILEO_BINARY_FMAX 30
// The smaller operand, or the other if one is NaN.
#define GALILEO_BINARY_FMIN 31
// The remainder with the sign of x1, as in C. An integer divided by 0 leaves 0.
#define GALILEO_BINARY_FMOD 32
// 0 where x1 is negative, 1 where it is positive, and x2 where it is zero.
#define GALILEO_BINARY_HEAVISIDE 33
// The greatest common divisor of the absolute values.
#define GALILEO_BINARY_GCD 34
// The least common multiple of the absolute values.
#define GALILEO_BINARY_LCM 35

// The ops of galileo_reduce, as the Python array API standard defines them.
#define GALILEO_REDUCE_SUM 1
#define GALILEO_REDUCE_PROD 2
#define GALILEO_REDUCE_MIN 3
#define GALILEO_REDUCE_MAX 4
#define GALILEO_REDUCE_ARGMIN 5
#define GALILEO_REDUCE_ARGMAX 6
#define GALILEO_REDUCE_MEAN 7
#define GALILEO_REDUCE_VAR 8
#define GALILEO_REDUCE_STD 9
#define GALILEO_REDUCE_ALL 10
#define GALILEO_REDUCE_ANY 11
#define GALILEO_REDUCE_COUNT_NONZERO 12
#define GALILEO_REDUCE_VECTOR_NORM 13

// The ops of galileo_cumulative, as the Python array API standard defines them.
#define GALILEO_CUMULATIVE_SUM 1
#define GALILEO_CUMULATIVE_PROD 2
#define GALILEO_CUMULATIVE_MIN 3
#define GALILEO_CUMULATIVE_MAX 4

// The distributions of galileo_random, with their parameters.
#define GALILEO_DISTRIBUTION_UNIFORM 1 /* (low = 0, high = 1) */
#define GALILEO_DISTRIBUTION_NORMAL 2 /* (loc = 0, scale = 1) */
#define GALILEO_DISTRIBUTION_EXPONENTIAL 3 /* (scale = 1) */
#define GALILEO_DISTRIBUTION_LOGNORMAL 4 /* (mean = 0, sigma = 1) */
#define GALILEO_DISTRIBUTION_LAPLACE 5 /* (loc = 0, scale = 1) */
#define GALILEO_DISTRIBUTION_LOGISTIC 6 /* (loc = 0, scale = 1) */
#define GALILEO_DISTRIBUTION_GUMBEL 7 /* (loc = 0, scale = 1) */
#define GALILEO_DISTRIBUTION_RAYLEIGH 8 /* (scale = 1) */
#define GALILEO_DISTRIBUTION_WEIBULL 9 /* (a) */
#define GALILEO_DISTRIBUTION_PARETO 10 /* (a) */
#define GALILEO_DISTRIBUTION_POWER 11 /* (a) */
#define GALILEO_DISTRIBUTION_CAUCHY 12 /* () */
#define GALILEO_DISTRIBUTION_TRIANGULAR 13 /* (left, mode, right) */
#define GALILEO_DISTRIBUTION_WALD 14 /* (mean, scale) */
#define GALILEO_DISTRIBUTION_GEOMETRIC 15 /* (p) */
#define GALILEO_DISTRIBUTION_GAMMA 16 /* (shape, scale = 1) */
#define GALILEO_DISTRIBUTION_BETA 17 /* (a, b) */
#define GALILEO_DISTRIBUTION_CHISQUARE 18 /* (df, nonc = 0) */
#define GALILEO_DISTRIBUTION_F 19 /* (dfnum, dfden, nonc = 0) */
#define GALILEO_DISTRIBUTION_STUDENT_T 20 /* (df) */
#define GALILEO_DISTRIBUTION_POISSON 21 /* (lam = 1) */
#define GALILEO_DISTRIBUTION_BINOMIAL 22 /* (n, p) */
#define GALILEO_DISTRIBUTION_NEGATIVE_BINOMIAL 23 /* (n, p) */

// Defined by dlpack.h.
struct DLManagedTensor;
struct DLManagedTensorVersioned;

// X(name, constant) for each unary op.
#define GALILEO_EACH_UNARY_OP(X) \
    X(abs, GALILEO_UNARY_ABS) \
    X(negative, GALILEO_UNARY_NEGATIVE) \
    X(sign, GALILEO_UNARY_SIGN) \
    X(conj, GALILEO_UNARY_CONJ) \
    X(sqrt, GALILEO_UNARY_SQRT) \
    X(exp, GALILEO_UNARY_EXP) \
    X(log, GALILEO_UNARY_LOG) \
    X(sin, GALILEO_UNARY_SIN) \
    X(cos, GALILEO_UNARY_COS) \
    X(tanh, GALILEO_UNARY_TANH) \
    X(acos, GALILEO_UNARY_ACOS) \
    X(acosh, GALILEO_UNARY_ACOSH) \
    X(angle, GALILEO_UNARY_ANGLE) \
    X(asin, GALILEO_UNARY_ASIN) \
    X(asinh, GALILEO_UNARY_ASINH) \
    X(atan, GALILEO_UNARY_ATAN) \
    X(atanh, GALILEO_UNARY_ATANH) \
    X(bitwise_invert, GALILEO_UNARY_BITWISE_INVERT) \
    X(cbrt, GALILEO_UNARY_CBRT) \
    X(ceil, GALILEO_UNARY_CEIL) \
    X(cosh, GALILEO_UNARY_COSH) \
    X(erf, GALILEO_UNARY_ERF) \
    X(erfc, GALILEO_UNARY_ERFC) \
    X(exp2, GALILEO_UNARY_EXP2) \
    X(expm1, GALILEO_UNARY_EXPM1) \
    X(floor, GALILEO_UNARY_FLOOR) \
    X(imag, GALILEO_UNARY_IMAG) \
    X(isfinite, GALILEO_UNARY_ISFINITE) \
    X(isinf, GALILEO_UNARY_ISINF) \
    X(isnan, GALILEO_UNARY_ISNAN) \
    X(log10, GALILEO_UNARY_LOG10) \
    X(log1p, GALILEO_UNARY_LOG1P) \
    X(log2, GALILEO_UNARY_LOG2) \
    X(logical_not, GALILEO_UNARY_LOGICAL_NOT) \
    X(positive, GALILEO_UNARY_POSITIVE) \
    X(real, GALILEO_UNARY_REAL) \
    X(reciprocal, GALILEO_UNARY_RECIPROCAL) \
    X(round, GALILEO_UNARY_ROUND) \
    X(rsqrt, GALILEO_UNARY_RSQRT) \
    X(sigmoid, GALILEO_UNARY_SIGMOID) \
    X(signbit, GALILEO_UNARY_SIGNBIT) \
    X(sinh, GALILEO_UNARY_SINH) \
    X(square, GALILEO_UNARY_SQUARE) \
    X(tan, GALILEO_UNARY_TAN) \
    X(trunc, GALILEO_UNARY_TRUNC) \
    X(erfinv, GALILEO_UNARY_ERFINV) \
    X(lgamma, GALILEO_UNARY_LGAMMA) \
    X(sinc, GALILEO_UNARY_SINC)

// X(name, constant) for each binary op.
#define GALILEO_EACH_BINARY_OP(X) \
    X(add, GALILEO_BINARY_ADD) \
    X(subtract, GALILEO_BINARY_SUBTRACT) \
    X(multiply, GALILEO_BINARY_MULTIPLY) \
    X(divide, GALILEO_BINARY_DIVIDE) \
    X(maximum, GALILEO_BINARY_MAXIMUM) \
    X(atan2, GALILEO_BINARY_ATAN2) \
    X(bitwise_and, GALILEO_BINARY_BITWISE_AND) \
    X(bitwise_left_shift, GALILEO_BINARY_BITWISE_LEFT_SHIFT) \
    X(bitwise_or, GALILEO_BINARY_BITWISE_OR) \
    X(bitwise_right_shift, GALILEO_BINARY_BITWISE_RIGHT_SHIFT) \
    X(bitwise_xor, GALILEO_BINARY_BITWISE_XOR) \
    X(complex, GALILEO_BINARY_COMPLEX) \
    X(copysign, GALILEO_BINARY_COPYSIGN) \
    X(equal, GALILEO_BINARY_EQUAL) \
    X(floor_divide, GALILEO_BINARY_FLOOR_DIVIDE) \
    X(greater, GALILEO_BINARY_GREATER) \
    X(greater_equal, GALILEO_BINARY_GREATER_EQUAL) \
    X(hypot, GALILEO_BINARY_HYPOT) \
    X(less, GALILEO_BINARY_LESS) \
    X(less_equal, GALILEO_BINARY_LESS_EQUAL) \
    X(logaddexp, GALILEO_BINARY_LOGADDEXP) \
    X(logical_and, GALILEO_BINARY_LOGICAL_AND) \
    X(logical_or, GALILEO_BINARY_LOGICAL_OR) \
    X(logical_xor, GALILEO_BINARY_LOGICAL_XOR) \
    X(minimum, GALILEO_BINARY_MINIMUM) \
    X(nextafter, GALILEO_BINARY_NEXTAFTER) \
    X(not_equal, GALILEO_BINARY_NOT_EQUAL) \
    X(pow, GALILEO_BINARY_POW) \
    X(remainder, GALILEO_BINARY_REMAINDER) \
    X(fmax, GALILEO_BINARY_FMAX) \
    X(fmin, GALILEO_BINARY_FMIN) \
    X(fmod, GALILEO_BINARY_FMOD) \
    X(heaviside, GALILEO_BINARY_HEAVISIDE) \
    X(gcd, GALILEO_BINARY_GCD) \
    X(lcm, GALILEO_BINARY_LCM)

// X(name, constant) for each reduce op.
#define GALILEO_EACH_REDUCE_OP(X) \
    X(sum, GALILEO_REDUCE_SUM) \
    X(prod, GALILEO_REDUCE_PROD) \
    X(min, GALILEO_REDUCE_MIN) \
    X(max, GALILEO_REDUCE_MAX) \
    X(argmin, GALILEO_REDUCE_ARGMIN) \
    X(argmax, GALILEO_REDUCE_ARGMAX) \
    X(mean, GALILEO_REDUCE_MEAN) \
    X(var, GALILEO_REDUCE_VAR) \
    X(std, GALILEO_REDUCE_STD) \
    X(all, GALILEO_REDUCE_ALL) \
    X(any, GALILEO_REDUCE_ANY) \
    X(count_nonzero, GALILEO_REDUCE_COUNT_NONZERO) \
    X(vector_norm, GALILEO_REDUCE_VECTOR_NORM)

// The host reads. Ops may read the tensor meanwhile.
#define GALILEO_MAP_READ 1

// The host writes every element. The old ones are unspecified, and need not be fetched.
#define GALILEO_MAP_WRITE 2

#define GALILEO_MAP_READ_WRITE 3

#define GALILEO_ON_CHIP_NO 0

// Use on-chip global memory if the device has it and there is room.
#define GALILEO_ON_CHIP_PREFER 1

// Use it, or fail with GALILEO_ERROR_NO_ON_CHIP_MEMORY.
#define GALILEO_ON_CHIP_REQUIRE 2

// The device's ordinary global memory.
#define GALILEO_LOCATION_DEVICE 0

#define GALILEO_LOCATION_ON_CHIP 1

// The caller's host memory, of which the device has no copy.
#define GALILEO_LOCATION_HOST 2

#define GALILEO_ARGUMENT_TENSOR 1

#define GALILEO_ARGUMENT_SCALAR 2

#define GALILEO_ARGUMENT_VECTOR 3

#define GALILEO_ARGUMENT_BYTES 4

#define GALILEO_ARGUMENT_LOCAL 5

#define GALILEO_ARGUMENT_ELEMENTS 6

// A `global` or `constant` pointer: a contiguous tensor at offset 0.
#define GALILEO_PARAMETER_POINTER 1

// A GALILEO_VIEW: a tensor of any offset and strides.
#define GALILEO_PARAMETER_VIEW 2

#define GALILEO_PARAMETER_LOCAL 3

#define GALILEO_PARAMETER_SCALAR 4

#define GALILEO_PARAMETER_VECTOR 5

#define GALILEO_PARAMETER_STRUCT 6

// Every place at which the inputs overlap at all.
#define GALILEO_CONVOLVE_FULL 0

// The middle of that, as large as the first input.
#define GALILEO_CONVOLVE_SAME 1

// The places at which one input lies wholly inside the other.
#define GALILEO_CONVOLVE_VALID 2

// Scale the inverse transform by 1 / n.
#define GALILEO_NORM_BACKWARD 0

// Scale both directions by 1 / sqrt(n).
#define GALILEO_NORM_ORTHO 1

// Scale the forward transform by 1 / n.
#define GALILEO_NORM_FORWARD 2

// The most nodes in an expression.
#define GALILEO_MAX_NODES 1024

// As the axis of galileo_concat or galileo_repeat: the elements in row-major order, in one dimension.
#define GALILEO_AXIS_FLAT 9223372036854775807

// IEEE f32 multiply-adds.
#define GALILEO_PRECISION_DEFAULT 0

// One pass on tensor cores, with the inputs rounded to 11 significant bits.
#define GALILEO_PRECISION_TF32 1

// Three passes on tensor cores, with errors like the default's. An infinite input gives NaN.
#define GALILEO_PRECISION_SPLIT 2

// For each setting of a context: what its environment variable says, else the usual value.
#define GALILEO_DEFAULT -1

// Load any binary of the library or a module that suits the device.
#define GALILEO_EMBEDDED_ALL 0

// Load PTX or SPIR-V, but no native binary.
#define GALILEO_EMBEDDED_PORTABLE 1

// Take programs from the disk cache or from source.
#define GALILEO_EMBEDDED_NONE 2

// Run the fastest kernels for the device. The other styles are for testing.
#define GALILEO_STYLE_AUTO 0

#define GALILEO_STYLE_CPU 1

#define GALILEO_STYLE_GPU 2

// Run the built-in kernels on the built-in CPU where it can, unless other options need a driver.
#define GALILEO_BACKEND_AUTO 0

// Run them on the built-in CPU, as functions in the library.
#define GALILEO_BACKEND_NATIVE 1

// Run them through the device's OpenCL driver.
#define GALILEO_BACKEND_OPENCL 2

// Fuse ordinary calls where that is faster, and needs no compiler.
#define GALILEO_FUSION_AUTO 0

// Launch each call's own kernels at once.
#define GALILEO_FUSION_OFF 1

// Fuse wherever it can be done. This is for testing.
#define GALILEO_FUSION_ALWAYS 2

#define GALILEO_EVENT_PENDING 0

// Not every driver tells this from GALILEO_EVENT_PENDING.
#define GALILEO_EVENT_RUNNING 1

#define GALILEO_EVENT_COMPLETE 2

// A wait says why.
#define GALILEO_EVENT_FAILED 3

#define GALILEO_SCALAR_BOOL 1

#define GALILEO_SCALAR_I64 2

#define GALILEO_SCALAR_U64 3

#define GALILEO_SCALAR_F64 4

#define GALILEO_SCALAR_COMPLEX 5

// The place `start` of a dimension, which the view does without.
#define GALILEO_SUBSCRIPT_AT 1

// `start`, `stop` and `step`, as galileo_tensor_slice takes them.
#define GALILEO_SUBSCRIPT_SLICE 2

// A new dimension of size 1.
#define GALILEO_SUBSCRIPT_NEW_AXIS 3

// All the dimensions that the other subscripts leave. Without it, those are the last ones.
#define GALILEO_SUBSCRIPT_ELLIPSIS 4

typedef struct _cl_command_queue _cl_command_queue;

// What a cl_context points at. These five need no OpenCL header, and agree with one.
typedef struct _cl_context _cl_context;

typedef struct _cl_device_id _cl_device_id;

typedef struct _cl_event _cl_event;

typedef struct _cl_mem _cl_mem;

// An open device, with its loaded programs, its memory pool and a default queue.
typedef struct galileo_context galileo_context;

// The built-in CPU, or a device of an OpenCL driver.
typedef struct galileo_device galileo_device;

// The future of a launch or a transfer, or a point in a queue's work. It completes when the device
// has done that work.
typedef struct galileo_event galileo_event;

// A formula under construction. Each call that adds a node stores its number, which later nodes
// take as an operand.
typedef struct galileo_expression galileo_expression;

// A transform of one type and shape, with its tables on the device whatever the caches forget.
typedef struct galileo_fft_plan galileo_fft_plan;

// Outputs of an expression that are computed together, in as few passes over memory as the kernels
// allow. It belongs to no context, and keeps a plan for each set of types and layouts it meets.
typedef struct galileo_fused galileo_fused;

// One kernel of a module, for one type.
typedef struct galileo_kernel galileo_kernel;

// A tensor's elements in host memory. Releasing the last reference unmaps them.
typedef struct galileo_mapping galileo_mapping;

// Your own kernels, from `galileo compile`, checked and ready for one context.
typedef struct galileo_module galileo_module;

// Page-locked host memory. Transfers between any part of it and its context's tensors run at the
// speed of the bus, and alongside kernels.
typedef struct galileo_pinned galileo_pinned;

// An in-order, asynchronous stream of work. A tensor may be used on several queues: each use
// waits for the earlier ones that it conflicts with, and other work overlaps.
typedef struct galileo_queue galileo_queue;

// A strided view of a buffer on a device, or a wrapped scalar.
typedef struct galileo_tensor galileo_tensor;

// The outcome of a call. 1xx: a bad argument. 2xx: not available. 3xx: no resource. 4xx: the
// driver failed. 9xx: a bug in Galileo.
typedef int32_t galileo_status;

typedef struct galileo_dlpack_options {
    size_t struct_size;
    // 1 always copies and 0 never does. By default GALILEO_DEFAULT: only where it has to.
    int32_t copy;
    // For an export, 1 if the result must be in host memory. By default 0.
    int32_t to_host;
} galileo_dlpack_options;

// Says that the caller's memory is no longer needed. It may run on a thread of the driver, and
// must not call Galileo or OpenCL.
typedef void (*galileo_release_callback)(void *user_data);

typedef struct galileo_host_options {
    size_t struct_size;
    // In elements, for each dimension. NULL: row-major.
    const int64_t *strides;
    // Is called with `user_data` once the memory is no longer needed. May be NULL.
    galileo_release_callback release;
    void *user_data;
    // 1 if the memory must not be written. By default 0.
    int32_t read_only;
    // Must be 0.
    int32_t reserved;
} galileo_host_options;

// One of the GALILEO_DTYPE constants.
typedef int32_t galileo_dtype;

// Receives text that lives until it returns.
typedef void (*galileo_text_callback)(void *user_data, const char *text);

typedef struct galileo_tensor_options {
    size_t struct_size;
    // A GALILEO_ON_CHIP constant. By default GALILEO_ON_CHIP_NO.
    int32_t on_chip;
    // 1 to take the memory now. By default 0: most drivers take it, or fail to, at first use.
    int32_t eager;
} galileo_tensor_options;

typedef union galileo_scalar_value {
    // Also holds a bool, as 0 or 1.
    int64_t i64;
    uint64_t u64;
    double f64;
    // The real and the imaginary part.
    double parts[2];
} galileo_scalar_value;

// A number that takes the type of the tensor that it meets. An integer that does not fit that
// type is an error.
typedef struct galileo_scalar {
    // The GALILEO_SCALAR constant that says which member of `value` is set.
    int32_t kind;
    // Must be 0.
    int32_t reserved;
    union galileo_scalar_value value;
} galileo_scalar;

// The layout of a tensor. Its arrays live as long as the tensor's handle.
typedef struct galileo_tensor_info {
    galileo_dtype dtype;
    // 1 if its elements lie in row-major order with no gaps.
    int32_t is_contiguous;
    size_t ndim;
    const int64_t *shape;
    // In elements.
    const int64_t *strides;
    // Where its first element lies in its buffer, in elements.
    int64_t offset;
    // The number of elements.
    int64_t count;
    // A GALILEO_LOCATION constant.
    int32_t location;
    // 1 if it lies in memory of the caller's that must not be written.
    int32_t is_read_only;
} galileo_tensor_info;

typedef struct galileo_wait_options {
    size_t struct_size;
    // The seconds after which the wait gives GALILEO_ERROR_TIMEOUT. By default infinity.
    double timeout;
    // 1 if the thread sleeps, where a driver would keep its core busy. By default 0.
    int32_t sleep;
    // Must be 0.
    int32_t reserved;
} galileo_wait_options;

// One argument of a launch, from a galileo_argument_* function. What it points at is needed only
// until the launch returns.
typedef struct galileo_argument {
    // A GALILEO_ARGUMENT constant.
    int32_t kind;
    // Must be 0.
    int32_t reserved;
    // A tensor, a vector's scalars, elements, or bytes.
    const void *pointer;
    // The number of those scalars, elements or bytes, or the bytes of local memory.
    size_t size;
    // A scalar, or in `value.i64` the type of the elements.
    struct galileo_scalar scalar;
} galileo_argument;

// Each array has one entry for each dimension of the range.
typedef struct galileo_launch_options {
    size_t struct_size;
    // The size of a work-group, which must divide the range's. NULL: the kernel's
    // reqd_work_group_size, else one that suits the device.
    const int64_t *group;
    // The global id of the first work-item. NULL: zeros.
    const int64_t *offset;
} galileo_launch_options;

// Its name lives as long as the handle that it came from.
typedef struct galileo_kernel_info {
    const char *name;
    size_t parameter_count;
    // What its reqd_work_group_size says, or zeros.
    int64_t required_group[3];
    // What T stands for in it, or 0.
    galileo_dtype dtype;
    int32_t reserved;
} galileo_kernel_info;

// For a pointer or view, the type is what it points at. The strings live as long as the kernel.
typedef struct galileo_parameter_info {
    const char *name;
    // In OpenCL C.
    const char *type_name;
    // A GALILEO_PARAMETER constant.
    int32_t kind;
    // 1 if the kernel only reads through it.
    int32_t is_const;
    // The type of its numbers, or 0 for a struct or void.
    galileo_dtype dtype;
    // How many numbers a vector has; otherwise 1.
    int32_t lanes;
    size_t size;
    size_t alignment;
} galileo_parameter_info;

typedef struct galileo_convolve_options {
    size_t struct_size;
    // A GALILEO_CONVOLVE constant. By default GALILEO_CONVOLVE_FULL.
    int32_t mode;
    uint32_t axis_count;
    // `axis_count` axes to convolve, or NULL for all, which is the default. The others broadcast.
    const int64_t *axes;
} galileo_convolve_options;

typedef struct galileo_cumulative_options {
    size_t struct_size;
    // As in galileo_reduce_options.
    galileo_dtype dtype;
    // 1 if the result starts with one more element: 0 for sums and 1 for products.
    int32_t include_initial;
    // 1 if NaN counts as 0 in sums and as 1 in products.
    int32_t skip_nan;
    // Must be 0.
    int32_t reserved;
} galileo_cumulative_options;

typedef struct galileo_elementwise_options {
    size_t struct_size;
} galileo_elementwise_options;

typedef struct galileo_fft_options {
    size_t struct_size;
    // A GALILEO_NORM constant. By default GALILEO_NORM_BACKWARD.
    int32_t norm;
    // How many axes to transform. By default 1.
    uint32_t axis_count;
    // `axis_count` axes, or NULL for the last ones. Of a real transform, the last is the real one.
    const int64_t *axes;
    // The length of the transform along each, at most 2^29, to which the input is cut or padded
    // with zeros; -1 is the size of the input. NULL, the default, leaves all to the input.
    const int64_t *lengths;
} galileo_fft_options;

// One of the GALILEO_FFT constants.
typedef int32_t galileo_fft_kind;

// `result_shape` stays valid as long as the plan does.
typedef struct galileo_fft_plan_info {
    // The temporary device memory that a call takes from the pool, for row-major tensors that lie
    // apart.
    uint64_t scratch_bytes;
    // The same when the output starts where the input does.
    uint64_t in_place_scratch_bytes;
    size_t result_ndim;
    const int64_t *result_shape;
    galileo_dtype result_dtype;
    int32_t reserved;
} galileo_fft_plan_info;

typedef int32_t galileo_node;

// One of the GALILEO_UNARY constants.
typedef int32_t galileo_unary_op;

// One of the GALILEO_BINARY constants.
typedef int32_t galileo_binary_op;

// One of the GALILEO_REDUCE constants.
typedef int32_t galileo_reduce_op;

typedef struct galileo_reduce_options {
    size_t struct_size;
    // `axis_count` axes to reduce, or NULL for all. By default NULL.
    const int64_t *axes;
    size_t axis_count;
    // 1 if the reduced axes stay in the result, with size 1.
    int32_t keep_dims;
    // For sum, prod, mean, var and std: the type that the input is cast to. The result has it too,
    // but a variance is real. By default 0, which leaves the choice to the op.
    galileo_dtype dtype;
    // For var and std: what is taken from the count to make the divisor. By default 0.
    double correction;
    // For vector_norm: its order, which may be 0, negative or infinite. By default 2.
    double order;
    // 1 if NaN counts as absent. With nothing left, a minimum, maximum, mean or variance is NaN,
    // and a place is -1. A norm cannot skip NaN.
    int32_t skip_nan;
    // 1 if `initial` is set.
    int32_t has_initial;
    // For sum, prod, min, max, all and any: one more element for each result, in its type.
    struct galileo_scalar initial;
} galileo_reduce_options;

typedef struct galileo_fused_output_info {
    galileo_dtype dtype;
    int32_t reserved;
    size_t ndim;
    // GALILEO_MAX_DIMS entries, of which the first `ndim` count.
    int64_t shape[16];
} galileo_fused_output_info;

typedef struct galileo_meshgrid_options {
    size_t struct_size;
    // 1 if vector `i` runs along dimension `i`. By default 0: the first two swap.
    int32_t matrix_indexing;
    // 1 if the other dimensions of each result keep size 1.
    int32_t sparse;
    // 1 if the results are views of the vectors, where their strides allow that.
    int32_t views;
    int32_t reserved;
} galileo_meshgrid_options;

// One of the GALILEO_PAD constants.
typedef int32_t galileo_pad_mode;

// One of the GALILEO_MATRIX_NORM constants.
typedef int32_t galileo_matrix_norm_kind;

// For galileo_matmul, galileo_vecdot and galileo_tensordot.
typedef struct galileo_matmul_options {
    size_t struct_size;
    // The factor of the product. By default 1.
    struct galileo_scalar alpha;
    // The factor of what `out` holds, for the _into forms. By default 0: `out` is not read.
    struct galileo_scalar beta;
    // A GALILEO_PRECISION constant: the arithmetic that f32 and complex64 may use. A device that
    // lacks it uses the default.
    int32_t precision;
    // The type of the product, which is as if both inputs were cast to it. By default 0, for the
    // type that they promote to. f32 for 16-bit floats, and i32 for i8, need no cast.
    galileo_dtype dtype;
    // 1 if `a` is conjugated first.
    int32_t conjugate_a;
    // 1 if `b` is conjugated first.
    int32_t conjugate_b;
} galileo_matmul_options;

// One of the GALILEO_CONVOLVE constants.
typedef int32_t galileo_convolve_mode;

// One of the GALILEO_WINDOW constants.
typedef int32_t galileo_window_kind;

// A place in a sequence of random bits, such as `{seed, 0, 0}`. Each call that succeeds moves it
// on, so threads that share one need a lock. It belongs to no device, and gives the same numbers
// on each.
typedef struct galileo_generator {
    // With `stream`, which sequence it is. Any values are good, and neighbours are independent.
    uint64_t seed;
    uint64_t stream;
    // How many blocks of 16 bytes have been used.
    uint64_t position;
} galileo_generator;

// One of the GALILEO_DISTRIBUTION constants.
typedef int32_t galileo_distribution;

// One of the GALILEO_CUMULATIVE constants.
typedef int32_t galileo_cumulative_op;

// One of the GALILEO_SORT constants. NaN comes last in both.
typedef int32_t galileo_sort_order;

// One of the GALILEO_SEARCH constants.
typedef int32_t galileo_search_side;

// One of the GALILEO_QUANTILE constants, which have the names of NumPy's methods. The first nine
// have the numbers of Hyndman and Fan.
typedef int32_t galileo_quantile_method;

// One entry between the brackets of Python's `x[1, 2:, None, ...]`.
typedef struct galileo_subscript {
    // The GALILEO_SUBSCRIPT constant that says which of the other fields are read.
    int32_t kind;
    // Must be 0.
    int32_t reserved;
    int64_t start;
    int64_t stop;
    int64_t step;
} galileo_subscript;

// Each number is GALILEO_DEFAULT unless it is set.
typedef struct galileo_context_options {
    size_t struct_size;
    // 1 if programs may be compiled at run time, 0 if not. Usually 1; 0 if GALILEO_NO_JIT=1.
    int32_t jit;
    // 1 to keep compiled programs on disk, 0 not to. Usually 1; 0 if GALILEO_NO_CACHE=1.
    int32_t disk_cache;
    // A GALILEO_EMBEDDED constant. Its variable is GALILEO_EMBEDDED.
    int32_t embedded;
    // A GALILEO_STYLE constant. Its variable is GALILEO_KERNEL_STYLE.
    int32_t style;
    // The disk cache's folder. NULL: GALILEO_CACHE_DIR, else one in the user's cache folder.
    const char *cache_dir;
    // The most bytes of device memory held, in use or pooled. Usually all of the device's.
    int64_t memory_limit;
    // The most bytes that the pool keeps for reuse. Usually a quarter of the device's memory.
    int64_t pool_limit;
    // A GALILEO_BACKEND constant. Its variable is GALILEO_BACKEND.
    int32_t backend;
    // The most threads that work on one launch of the built-in CPU, from 1 to 1024. Usually
    // GALILEO_THREADS, else the cores that the affinity mask and the cgroup's quota allow.
    int32_t threads;
    // A GALILEO_FUSION constant. Its variable is GALILEO_FUSION.
    int32_t fusion;
    // 1 if an index in a tensor that is out of range makes the next wait on its queue fail with
    // GALILEO_ERROR_INDEX. By default 0, unless GALILEO_CHECK_INDICES is 1.
    int32_t check_indices;
} galileo_context_options;

// Where a context's programs have come from.
typedef struct galileo_program_stats {
    // Programs loaded as machine code, from the library or a module.
    uint64_t embedded;
    // Programs loaded from the disk cache as machine code.
    uint64_t disk_cache;
    // Programs that the driver compiled from PTX or SPIR-V.
    uint64_t intermediate;
    // Programs that the driver compiled from source.
    uint64_t source;
    // Kernels in the last two groups.
    uint64_t kernels_compiled;
} galileo_program_stats;

// The counters of a context's memory pool. Bytes include the rounding up of each buffer.
typedef struct galileo_memory_stats {
    uint64_t used_bytes;
    // The most that `used_bytes` has been.
    uint64_t peak_bytes;
    // Bytes kept for reuse.
    uint64_t pooled_bytes;
    uint64_t pool_limit;
    uint64_t memory_limit;
    // Buffers that came from the driver.
    uint64_t driver_allocations;
    // Buffers that came from the pool.
    uint64_t reuses;
} galileo_memory_stats;

// A context's calls against its launches, of built-in kernels on all its queues.
typedef struct galileo_launch_stats {
    // The kernels that calls have asked for. An op that is made of several counts for each.
    uint64_t calls;
    // The kernels that have been launched for them.
    uint64_t launches;
} galileo_launch_stats;

// One of the GALILEO_DEVICE constants.
typedef int32_t galileo_device_kind;

// Facts about a device. Its strings live as long as the device's handle.
typedef struct galileo_device_info {
    // A name that galileo_device_named takes, such as "gpu:0".
    const char *label;
    const char *name;
    const char *platform;
    const char *driver_version;
    galileo_device_kind kind;
    // Whether it computes in f64.
    int32_t has_fp64;
    // Cores of a CPU, or multiprocessors of a GPU.
    uint64_t compute_units;
    uint64_t memory_bytes;
    // The programs that the library has for it.
    uint64_t programs;
    // How many of those are embedded as machine code for it.
    uint64_t native_programs;
    // Its global memory on the chip itself, which few devices have.
    uint64_t on_chip_bytes;
    // Why the kernels cannot be built for it, or NULL if it is usable. An unusable device is never
    // the best of its kind, and a context on it fails with GALILEO_ERROR_NO_DEVICE.
    const char *unusable_reason;
} galileo_device_info;

// Hears that `done` of `total` programs are compiled, the last being `program` ("" at the start).
// It returns 0 to go on, or anything else to cancel.
typedef int32_t (*galileo_progress_callback)(void *user_data,
                                             size_t done,
                                             size_t total,
                                             const char *program);

typedef struct galileo_queue_options {
    size_t struct_size;
    // 1 if its events carry device times. By default 0.
    int32_t timing;
    // Must be 0.
    int32_t reserved;
} galileo_queue_options;

#define GALILEO_OK 0

// A pointer that is needed is NULL.
#define GALILEO_ERROR_NULL 100

// An enum, option or setting has a value that is never valid.
#define GALILEO_ERROR_INVALID_ARGUMENT 101

// Shapes, axes or byte counts do not fit the call or each other.
#define GALILEO_ERROR_SHAPE 102

// An op does not take this type, or its result cannot be cast to the output's.
#define GALILEO_ERROR_TYPE 103

// An index lies outside its dimension.
#define GALILEO_ERROR_INDEX 104

// A size or an integer scalar does not fit its type.
#define GALILEO_ERROR_OVERFLOW 105

// An operand belongs to another context.
#define GALILEO_ERROR_WRONG_CONTEXT 106

// Elements of an output share memory with each other.
#define GALILEO_ERROR_OVERLAPPING_OUTPUT 107

// A module is cut, damaged, too large or of a newer format.
#define GALILEO_ERROR_INVALID_MODULE 108

// A tensor is read-only, is mapped to the host, or has yet to be copied from there.
#define GALILEO_ERROR_ACCESS 109

// A matrix is singular or not positive definite, or an iteration on it has not converged.
#define GALILEO_ERROR_LINALG 110

// The call is valid, but this release or this device has no kernel for it.
#define GALILEO_ERROR_UNSUPPORTED 200

// A program would have to be compiled, and the context forbids that.
#define GALILEO_ERROR_COMPILE_FORBIDDEN 201

// There is no such device, or no OpenCL driver.
#define GALILEO_ERROR_NO_DEVICE 300

// There is no room. The context still works.
#define GALILEO_ERROR_OUT_OF_MEMORY 301

// The process was forked after its parent had used a device.
#define GALILEO_ERROR_FORKED 302

// On-chip memory was required, and the device has none or no room in it.
#define GALILEO_ERROR_NO_ON_CHIP_MEMORY 303

// A file cannot be read or written.
#define GALILEO_ERROR_IO 304

// A wait has reached its timeout. The work goes on.
#define GALILEO_ERROR_TIMEOUT 305

// The caller's progress callback, or an interrupt in Python, has ended the call.
#define GALILEO_ERROR_CANCELLED 306

// The OpenCL driver reported a failure.
#define GALILEO_ERROR_DRIVER 400

// A bug in Galileo.
#define GALILEO_ERROR_INTERNAL 900

// X[k] = sum of x[j] exp(-2 pi i j k / n), in natural order.
#define GALILEO_FFT_FORWARD 1

// The same with +2 pi i.
#define GALILEO_FFT_INVERSE 2

// The first n / 2 + 1 bins of the forward transform of real numbers.
#define GALILEO_FFT_REAL_FORWARD 3

// The n real numbers that have those bins. By default n is twice one less than the bins.
#define GALILEO_FFT_REAL_INVERSE 4

// The real spectrum of a Hermitian signal, from its first n / 2 + 1 samples.
#define GALILEO_FFT_HERMITIAN_FORWARD 5

// Those samples, from the spectrum.
#define GALILEO_FFT_HERMITIAN_INVERSE 6

// One number.
#define GALILEO_PAD_CONSTANT 1

// The mirror image, in which the edge is not repeated: 3 2 | 1 2 3 | 2 1.
#define GALILEO_PAD_REFLECT 2

// The other end: 2 3 | 1 2 3 | 1 2.
#define GALILEO_PAD_WRAP 3

// The element at the edge: 1 1 | 1 2 3 | 3 3.
#define GALILEO_PAD_EDGE 4

// The mirror image, in which the edge is repeated: 2 1 | 1 2 3 | 3 2.
#define GALILEO_PAD_SYMMETRIC 5

// As GALILEO_PAD_REFLECT, turned over about the edge's value: -1 0 | 1 2 3 | 4 5.
#define GALILEO_PAD_REFLECT_ODD 6

// As GALILEO_PAD_SYMMETRIC, turned over about the edge's value: 0 1 | 1 2 3 | 3 4.
#define GALILEO_PAD_SYMMETRIC_ODD 7

// Even steps from the edge to `value`. Integers are rounded down.
#define GALILEO_PAD_LINEAR_RAMP 8

// The mean of `value` elements at the edge, or of all if there are fewer. That of integers is
// rounded.
#define GALILEO_PAD_MEAN 9

// The greatest of as many.
#define GALILEO_PAD_MAXIMUM 10

// The least of as many.
#define GALILEO_PAD_MINIMUM 11

// Nothing: those elements are unspecified.
#define GALILEO_PAD_EMPTY 12

// The square root of the sum of the elements' squared sizes.
#define GALILEO_MATRIX_NORM_FROBENIUS 1

// The greatest sum of sizes in a column: order 1.
#define GALILEO_MATRIX_NORM_MAX_COLUMN_SUM 2

// The least such sum: order -1.
#define GALILEO_MATRIX_NORM_MIN_COLUMN_SUM 3

// The greatest sum of sizes in a row: order infinity.
#define GALILEO_MATRIX_NORM_MAX_ROW_SUM 4

// The least such sum: order minus infinity.
#define GALILEO_MATRIX_NORM_MIN_ROW_SUM 5

// The greatest singular value: order 2.
#define GALILEO_MATRIX_NORM_MAX_SINGULAR_VALUE 6

// The least: order -2.
#define GALILEO_MATRIX_NORM_MIN_SINGULAR_VALUE 7

// The sum of the singular values.
#define GALILEO_MATRIX_NORM_NUCLEAR 8

#define GALILEO_SORT_ASCENDING 1

#define GALILEO_SORT_DESCENDING 2

// A value goes before its equals.
#define GALILEO_SEARCH_LEFT 1

// It goes after them.
#define GALILEO_SEARCH_RIGHT 2

#define GALILEO_QUANTILE_INVERTED_CDF 1

#define GALILEO_QUANTILE_AVERAGED_INVERTED_CDF 2

#define GALILEO_QUANTILE_CLOSEST_OBSERVATION 3

#define GALILEO_QUANTILE_INTERPOLATED_INVERTED_CDF 4

#define GALILEO_QUANTILE_HAZEN 5

#define GALILEO_QUANTILE_WEIBULL 6

#define GALILEO_QUANTILE_LINEAR 7

#define GALILEO_QUANTILE_MEDIAN_UNBIASED 8

#define GALILEO_QUANTILE_NORMAL_UNBIASED 9

#define GALILEO_QUANTILE_LOWER 10

#define GALILEO_QUANTILE_HIGHER 11

#define GALILEO_QUANTILE_MIDPOINT 12

#define GALILEO_QUANTILE_NEAREST 13

// A raised cosine that ends at 0.
#define GALILEO_WINDOW_HANNING 1

// A raised cosine that ends at 0.08.
#define GALILEO_WINDOW_HAMMING 2

// A sum of two cosines.
#define GALILEO_WINDOW_BLACKMAN 3

// A triangle.
#define GALILEO_WINDOW_BARTLETT 4

// A Bessel function, which narrows as beta grows.
#define GALILEO_WINDOW_KAISER 5

// What the variable GALILEO_DEVICE names; without it the best GPU, else the CPU.
#define GALILEO_DEVICE_AUTO 0

#define GALILEO_DEVICE_CPU 1

#define GALILEO_DEVICE_GPU 2

// An accelerator of any other kind.
#define GALILEO_DEVICE_OTHER 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0".
const char *galileo_version(void);

// Why this thread's last failed call failed; "" if none has. Valid until its next failure.
const char *galileo_last_error(void);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_dlpack_options_init(struct galileo_dlpack_options *options, size_t size);

// Waits for the work on `tensor`, and describes it for a consumer, who must call its deleter.
//
// A CPU device shares its memory (kDLCPU), and ops on it then return only when they are done. Any
// other hands over its cl_mem (kDLOpenCL). A copy that is needed but forbidden is
// GALILEO_ERROR_UNSUPPORTED.
galileo_status galileo_tensor_to_dlpack(struct galileo_queue *queue,
                                        const struct galileo_tensor *tensor,
                                        const struct galileo_dlpack_options *options,
                                        struct DLManagedTensorVersioned **out);

// A tensor of the context of `queue`, which may not be NULL, from host memory or a cl_mem of that
// context. If the call succeeds, Galileo calls the deleter when it has finished with the memory.
galileo_status galileo_tensor_from_dlpack(struct galileo_queue *queue,
                                          struct DLManagedTensorVersioned *managed,
                                          const struct galileo_dlpack_options *options,
                                          struct galileo_tensor **out);

// As galileo_tensor_to_dlpack, in the form before DLPack 1.0.
galileo_status galileo_tensor_to_dlpack_unversioned(struct galileo_queue *queue,
                                                    const struct galileo_tensor *tensor,
                                                    const struct galileo_dlpack_options *options,
                                                    struct DLManagedTensor **out);

// As galileo_tensor_from_dlpack, in the form before DLPack 1.0.
galileo_status galileo_tensor_from_dlpack_unversioned(struct galileo_queue *queue,
                                                      struct DLManagedTensor *managed,
                                                      const struct galileo_dlpack_options *options,
                                                      struct galileo_tensor **out);

// Stores two numbers: DLPack's type and id of the device on which it is exported without a copy.
galileo_status galileo_tensor_get_dlpack_device(const struct galileo_tensor *tensor, int32_t *out);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_host_options_init(struct galileo_host_options *options, size_t size);

// A view of the host memory whose first element is at `data`. A CPU device works on that memory
// itself. Any other has its own copy, which only the next two calls bring up to date.
//
// Releasing the last view of it waits for the work on it, and then calls `options->release`. The
// memory must stay valid until then. A call that fails does not call `release`.
galileo_status galileo_tensor_from_host(struct galileo_context *context,
                                        galileo_dtype dtype,
                                        size_t ndim,
                                        const int64_t *shape,
                                        void *data,
                                        const struct galileo_host_options *options,
                                        struct galileo_tensor **out);

// Starts copying the host memory behind such a view, or a view of one, to the device. On a CPU it
// copies nothing. `out` gets an event, after which the host may write again, or is NULL.
galileo_status galileo_tensor_copy_to_device(struct galileo_queue *queue,
                                             struct galileo_tensor *tensor,
                                             struct galileo_event **out);

// Starts the copy the other way. `out` gets an event, after which the host may read, or is NULL.
// Bytes between the elements keep their values, but must not be changed meanwhile.
galileo_status galileo_tensor_copy_to_host(struct galileo_queue *queue,
                                           const struct galileo_tensor *tensor,
                                           struct galileo_event **out);

// Waits for `x`, and calls `receive` once with its elements in nested brackets. Of over 1000, it
// shows the first and last three in each dimension.
galileo_status galileo_tensor_print(struct galileo_queue *queue,
                                    const struct galileo_tensor *x,
                                    galileo_text_callback receive,
                                    void *user_data);

// Sets `*out` to 0 only if no byte lies in two of the `count` tensors. It tells apart views whose
// ranges of addresses do not meet, and views that interleave evenly, such as two columns.
galileo_status galileo_tensors_may_share_memory(size_t count,
                                                struct galileo_tensor *const *tensors,
                                                int32_t *out);

// Waits for `tensor`, and gives the host its elements; on a CPU that copies nothing. Until it is
// unmapped, its buffer refuses every use that conflicts with `access`, a GALILEO_MAP constant.
galileo_status galileo_tensor_map(struct galileo_queue *queue,
                                  struct galileo_tensor *tensor,
                                  int32_t access,
                                  struct galileo_mapping **out);

// The address of the first element. The others lie at the tensor's strides from it.
galileo_status galileo_mapping_get_data(const struct galileo_mapping *mapping, void **out);

// Allocates `bytes`, whose contents are unspecified. That takes long, so use it again. Keep it
// until the transfers and views that use it have finished with it.
galileo_status galileo_pinned_new(struct galileo_context *context,
                                  size_t bytes,
                                  struct galileo_pinned **out);

// Its address, which any transfer and galileo_tensor_from_host take.
galileo_status galileo_pinned_get_data(const struct galileo_pinned *pinned, void **out);

// Adds a reference, and returns its argument.
struct galileo_mapping *galileo_mapping_retain(struct galileo_mapping *mapping);

// Drops a reference. The last one unmaps.
void galileo_mapping_release(struct galileo_mapping *mapping);

// Adds a reference, and returns its argument.
struct galileo_pinned *galileo_pinned_retain(struct galileo_pinned *pinned);

// Drops a reference.
void galileo_pinned_release(struct galileo_pinned *pinned);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_tensor_options_init(struct galileo_tensor_options *options, size_t size);

// A row-major tensor of up to GALILEO_MAX_DIMS dimensions, whose contents are unspecified.
galileo_status galileo_tensor_new(struct galileo_context *context,
                                  galileo_dtype dtype,
                                  size_t ndim,
                                  const int64_t *shape,
                                  const struct galileo_tensor_options *options,
                                  struct galileo_tensor **out);

// Wraps a scalar as an operand of an elementwise op, in any context. It takes no device memory.
galileo_status galileo_tensor_from_scalar(struct galileo_scalar scalar,
                                          struct galileo_tensor **out);

// Fills in `*out`, whose size is `size`.
galileo_status galileo_tensor_get_info(const struct galileo_tensor *tensor,
                                       struct galileo_tensor_info *out,
                                       size_t size);

galileo_status galileo_tensor_get_context(const struct galileo_tensor *tensor,
                                          struct galileo_context **out);

// Adds a reference, and returns its argument.
struct galileo_tensor *galileo_tensor_retain(struct galileo_tensor *tensor);

// Drops a reference.
void galileo_tensor_release(struct galileo_tensor *tensor);

// Copies `bytes`, which must be the size of all elements, to `tensor` in row-major order. It has
// finished with `data` on return.
galileo_status galileo_tensor_write(struct galileo_queue *queue,
                                    struct galileo_tensor *tensor,
                                    const void *data,
                                    size_t bytes);

// As galileo_tensor_write, with `options` for its wait for earlier work. After a timeout nothing
// has been copied.
galileo_status galileo_tensor_write_with(struct galileo_queue *queue,
                                         struct galileo_tensor *tensor,
                                         const void *data,
                                         size_t bytes,
                                         const struct galileo_wait_options *options);

// Waits for `tensor`, and copies all its elements to `data` in row-major order.
galileo_status galileo_tensor_read(struct galileo_queue *queue,
                                   const struct galileo_tensor *tensor,
                                   void *data,
                                   size_t bytes);

// As galileo_tensor_read, with `options` for its wait for earlier work. After a timeout `data` is
// unchanged.
galileo_status galileo_tensor_read_with(struct galileo_queue *queue,
                                        const struct galileo_tensor *tensor,
                                        void *data,
                                        size_t bytes,
                                        const struct galileo_wait_options *options);

// Starts galileo_tensor_write. `data` must stay valid and unchanged until the event completes or
// `release` (which may be NULL) is called. A call that fails does not call `release`.
galileo_status galileo_tensor_write_async(struct galileo_queue *queue,
                                          struct galileo_tensor *tensor,
                                          const void *data,
                                          size_t bytes,
                                          galileo_release_callback release,
                                          void *user_data,
                                          struct galileo_event **out);

// Starts galileo_tensor_read. `data` must stay valid and unused until the event completes or
// `release` (which may be NULL) is called. A call that fails does not call `release`.
galileo_status galileo_tensor_read_async(struct galileo_queue *queue,
                                         const struct galileo_tensor *tensor,
                                         void *data,
                                         size_t bytes,
                                         galileo_release_callback release,
                                         void *user_data,
                                         struct galileo_event **out);

// An event after which a read of `tensor` on `queue`, or if `writes` is 1 a write, has nothing to
// wait for.
galileo_status galileo_tensor_record_ready(struct galileo_queue *queue,
                                           const struct galileo_tensor *tensor,
                                           int32_t writes,
                                           struct galileo_event **out);

// For a `global` or `constant` pointer, or a GALILEO_VIEW.
struct galileo_argument galileo_argument_tensor(const struct galileo_tensor *tensor);

// For a scalar. The number takes the parameter's type, unless that is of a lower kind or too
// narrow for an integer. A complex number is also the two lanes of a `float2` or `double2`.
struct galileo_argument galileo_argument_scalar(struct galileo_scalar scalar);

// For a vector: one such number for each lane.
struct galileo_argument galileo_argument_vector(const struct galileo_scalar *lanes, size_t count);

// For a vector, scalar or struct: an array of `count` numbers. A struct takes their bytes. For the
// others they keep their values, and take the parameter's type.
struct galileo_argument galileo_argument_elements(galileo_dtype dtype,
                                                  const void *data,
                                                  size_t count);

// For a struct, scalar or vector: exactly its bytes, whose type is not checked.
struct galileo_argument galileo_argument_bytes(const void *data, size_t size);

// For a `local` pointer: how many bytes each group gets.
struct galileo_argument galileo_argument_local(size_t size);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_launch_options_init(struct galileo_launch_options *options, size_t size);

// Checks the arguments against the kernel's signature, and starts it for `range` work-items in
// each of 1 to 3 dimensions. It must stay inside its tensors. `out` gets its event, or is NULL.
galileo_status galileo_launch(struct galileo_queue *queue,
                              const struct galileo_kernel *kernel,
                              size_t ndim,
                              const int64_t *range,
                              size_t argument_count,
                              const struct galileo_argument *arguments,
                              const struct galileo_launch_options *options,
                              struct galileo_event **out);

// Reads and checks a module file.
galileo_status galileo_module_load(struct galileo_context *context,
                                   const char *path,
                                   struct galileo_module **out);

// Checks and copies a module in memory.
galileo_status galileo_module_from_bytes(struct galileo_context *context,
                                         const void *data,
                                         size_t size,
                                         struct galileo_module **out);

// The number of its kernels. Those of a template count once for each type.
galileo_status galileo_module_get_kernel_count(const struct galileo_module *module, size_t *out);

// Fills in `*out`, whose size is `size`, for the kernel at `index` of those.
galileo_status galileo_module_get_kernel_info(const struct galileo_module *module,
                                              size_t index,
                                              struct galileo_kernel_info *out,
                                              size_t size);

// The kernel `name` with `dtype` as T. That may be 0 if there is no choice. This is the call that
// hands the driver a binary, or else compiles the module's source.
galileo_status galileo_module_get_kernel(const struct galileo_module *module,
                                         const char *name,
                                         galileo_dtype dtype,
                                         struct galileo_kernel **out);

// Fills in `*out`, whose size is `size`.
galileo_status galileo_kernel_get_info(const struct galileo_kernel *kernel,
                                       struct galileo_kernel_info *out,
                                       size_t size);

// Fills in `*out`, whose size is `size`, for the parameter at `index`.
galileo_status galileo_kernel_get_parameter_info(const struct galileo_kernel *kernel,
                                                 size_t index,
                                                 struct galileo_parameter_info *out,
                                                 size_t size);

// Adds a reference, and returns its argument.
struct galileo_module *galileo_module_retain(struct galileo_module *module);

// Drops a reference.
void galileo_module_release(struct galileo_module *module);

// Adds a reference, and returns its argument.
struct galileo_kernel *galileo_kernel_retain(struct galileo_kernel *kernel);

// Drops a reference.
void galileo_kernel_release(struct galileo_kernel *kernel);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_convolve_options_init(struct galileo_convolve_options *options, size_t size);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_cumulative_options_init(struct galileo_cumulative_options *options,
                                               size_t size);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_elementwise_options_init(struct galileo_elementwise_options *options,
                                                size_t size);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_fft_options_init(struct galileo_fft_options *options, size_t size);

// Stores the least length from `target` on that transforms quickly. Its prime factors are at most
// 11, or at most 5 if `is_real` is 1.
galileo_status galileo_fft_next_fast_len(int64_t target, int32_t is_real, int64_t *out);

// Plans galileo_fft for inputs of `dtype` and `shape`, on the context of `queue`, which may not be
// NULL, and loads what it needs.
galileo_status galileo_fft_plan_new(struct galileo_queue *queue,
                                    galileo_fft_kind kind,
                                    galileo_dtype dtype,
                                    size_t ndim,
                                    const int64_t *shape,
                                    const struct galileo_fft_options *options,
                                    struct galileo_fft_plan **out);

// Fills in `*out`, whose size is `size`.
galileo_status galileo_fft_plan_get_info(const struct galileo_fft_plan *plan,
                                         struct galileo_fft_plan_info *out,
                                         size_t size);

// Adds a reference, and returns its argument.
struct galileo_fft_plan *galileo_fft_plan_retain(struct galileo_fft_plan *plan);

// Drops a reference.
void galileo_fft_plan_release(struct galileo_fft_plan *plan);

galileo_status galileo_expression_new(struct galileo_expression **out);

// The tensor or wrapped scalar that each call passes at `index`.
galileo_status galileo_expression_argument(struct galileo_expression *expression,
                                           size_t index,
                                           galileo_node *out);

// A number that is the same in every call.
galileo_status galileo_expression_scalar(struct galileo_expression *expression,
                                         struct galileo_scalar value,
                                         galileo_node *out);

galileo_status galileo_expression_unary(struct galileo_expression *expression,
                                        galileo_unary_op op,
                                        galileo_node x,
                                        galileo_node *out);

galileo_status galileo_expression_binary(struct galileo_expression *expression,
                                         galileo_binary_op op,
                                         galileo_node a,
                                         galileo_node b,
                                         galileo_node *out);

galileo_status galileo_expression_where(struct galileo_expression *expression,
                                        galileo_node condition,
                                        galileo_node a,
                                        galileo_node b,
                                        galileo_node *out);

galileo_status galileo_expression_cast(struct galileo_expression *expression,
                                       galileo_node x,
                                       galileo_dtype dtype,
                                       galileo_node *out);

// As galileo_reduce. Sums, means, extremes and their places over the last axes need no pass of
// their own.
galileo_status galileo_expression_reduce(struct galileo_expression *expression,
                                         galileo_reduce_op op,
                                         galileo_node x,
                                         const struct galileo_reduce_options *options,
                                         galileo_node *out);

// What computes the `count` nodes `outputs`. It does not need the expression afterwards.
galileo_status galileo_fused_new(const struct galileo_expression *expression,
                                 size_t count,
                                 const galileo_node *outputs,
                                 struct galileo_fused **out);

// Computes the outputs for these arguments, in the types of the unfused calls. An entry of
// `outputs` that is NULL gets a new tensor. Any other is written, as by an _into form.
galileo_status galileo_fused_run(struct galileo_queue *queue,
                                 const struct galileo_fused *fused,
                                 size_t argument_count,
                                 struct galileo_tensor *const *arguments,
                                 const struct galileo_elementwise_options *options,
                                 size_t output_count,
                                 struct galileo_tensor **outputs);

// How many kernels galileo_fused_run would launch. It launches none.
galileo_status galileo_fused_count_launches(struct galileo_queue *queue,
                                            const struct galileo_fused *fused,
                                            size_t argument_count,
                                            struct galileo_tensor *const *arguments,
                                            const struct galileo_elementwise_options *options,
                                            size_t output_count,
                                            struct galileo_tensor *const *outputs,
                                            size_t *out);

// Fills in `*out`, whose size is `size`, for output `index` and these arguments.
galileo_status galileo_fused_get_output_info(const struct galileo_fused *fused,
                                             size_t argument_count,
                                             struct galileo_tensor *const *arguments,
                                             size_t index,
                                             struct galileo_fused_output_info *out,
                                             size_t size);

// Adds a reference, and returns its argument.
struct galileo_expression *galileo_expression_retain(struct galileo_expression *expression);

// Drops a reference.
void galileo_expression_release(struct galileo_expression *expression);

// Adds a reference, and returns its argument.
struct galileo_fused *galileo_fused_retain(struct galileo_fused *fused);

// Drops a reference.
void galileo_fused_release(struct galileo_fused *fused);

// start, start + step and so on, up to but not including `stop`. For an integer type all three
// must be integers, and each result must fit. `queue` names the context, so it cannot be NULL.
galileo_status galileo_arange(struct galileo_queue *queue,
                              struct galileo_scalar start,
                              struct galileo_scalar stop,
                              struct galileo_scalar step,
                              galileo_dtype dtype,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

// As galileo_arange, in the type of `out`.
galileo_status galileo_arange_into(struct galileo_queue *queue,
                                   struct galileo_scalar start,
                                   struct galileo_scalar stop,
                                   struct galileo_scalar step,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// `count` evenly spaced floats from `start`. The last is `stop` if `endpoint` is 1, and one step
// short of it if that is 0. `queue` cannot be NULL.
galileo_status galileo_linspace(struct galileo_queue *queue,
                                struct galileo_scalar start,
                                struct galileo_scalar stop,
                                int64_t count,
                                int32_t endpoint,
                                galileo_dtype dtype,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// As galileo_linspace, with the type and length of `out`.
galileo_status galileo_linspace_into(struct galileo_queue *queue,
                                     struct galileo_scalar start,
                                     struct galileo_scalar stop,
                                     int32_t endpoint,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor *out);

// A matrix of zeros, with ones on the diagonal that starts `k` columns to the right. `queue`
// cannot be NULL.
galileo_status galileo_eye(struct galileo_queue *queue,
                           int64_t rows,
                           int64_t columns,
                           int64_t k,
                           galileo_dtype dtype,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor **out);

// As galileo_eye, with the type and shape of `out`.
galileo_status galileo_eye_into(struct galileo_queue *queue,
                                int64_t k,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor *out);

// Each of the `vectors` spread over the grid that they span. `out` has room for as many
// handles. A tensor of more dimensions counts as its elements in row-major order.
galileo_status galileo_meshgrid(struct galileo_queue *queue,
                                size_t count,
                                struct galileo_tensor *const *vectors,
                                const struct galileo_meshgrid_options *options,
                                struct galileo_tensor **out);

// `op` of each element of `x`.
galileo_status galileo_unary(struct galileo_queue *queue,
                             galileo_unary_op op,
                             const struct galileo_tensor *x,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_unary_into(struct galileo_queue *queue,
                                  galileo_unary_op op,
                                  const struct galileo_tensor *x,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// `op` of each pair of elements, with NumPy's broadcasting and promotion. One operand may be a
// wrapped scalar.
galileo_status galileo_binary(struct galileo_queue *queue,
                              galileo_binary_op op,
                              const struct galileo_tensor *a,
                              const struct galileo_tensor *b,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_binary_into(struct galileo_queue *queue,
                                   galileo_binary_op op,
                                   const struct galileo_tensor *a,
                                   const struct galileo_tensor *b,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// A row-major copy of `x`.
galileo_status galileo_copy(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// A row-major copy of `x` in `dtype`. Floats become integers by truncating, saturate at the ends
// of the range, and give 0 for NaN. Integers wrap. A complex number becomes a real one by losing
// its imaginary part.
galileo_status galileo_cast(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            galileo_dtype dtype,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// Copies `x` to `out`, broadcasting it and making any cast that galileo_cast makes. A wrapped
// scalar fills `out`.
galileo_status galileo_cast_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// `x` raised to at least `min` and then lowered to at most `max`. Each bound may be a wrapped
// scalar, or NULL for none. The result has the type of `x`, unless a bound is of a higher kind.
galileo_status galileo_clip(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_tensor *min,
                            const struct galileo_tensor *max,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_clip_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 const struct galileo_tensor *min,
                                 const struct galileo_tensor *max,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// Complex64 numbers, in one launch, from I/Q samples of any real type that alternate along the
// last axis. Each part is (sample - offset) * scale.
galileo_status galileo_iq_to_complex(struct galileo_queue *queue,
                                     const struct galileo_tensor *x,
                                     double offset,
                                     double scale,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor **out);

galileo_status galileo_iq_to_complex_into(struct galileo_queue *queue,
                                          const struct galileo_tensor *x,
                                          double offset,
                                          double scale,
                                          const struct galileo_elementwise_options *options,
                                          struct galileo_tensor *out);

// Sets every element of `out` to `value`. A bool takes whether it is not zero, and an integer
// takes a float without its fraction. One that then does not fit the type is an error.
galileo_status galileo_fill(struct galileo_queue *queue,
                            struct galileo_scalar value,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor *out);

// The discrete Fourier transform of `x` along some axes; the others are a batch. The result has
// the precision of `x`. Integers become the default float, and bf16 f32.
galileo_status galileo_fft(struct galileo_queue *queue,
                           galileo_fft_kind kind,
                           const struct galileo_tensor *x,
                           const struct galileo_fft_options *options,
                           struct galileo_tensor **out);

galileo_status galileo_fft_into(struct galileo_queue *queue,
                                galileo_fft_kind kind,
                                const struct galileo_tensor *x,
                                const struct galileo_fft_options *options,
                                struct galileo_tensor *out);

// The transform of `x`, which has the type and shape that `plan` was made for, and any strides.
galileo_status galileo_fft_planned(struct galileo_queue *queue,
                                   const struct galileo_fft_plan *plan,
                                   const struct galileo_tensor *x,
                                   struct galileo_tensor **out);

galileo_status galileo_fft_planned_into(struct galileo_queue *queue,
                                        const struct galileo_fft_plan *plan,
                                        const struct galileo_tensor *x,
                                        struct galileo_tensor *out);

// `x` rolled so that frequency 0 is in the middle of `axes`, or of all if that is NULL. If
// `is_inverse` is 1, rolled back.
galileo_status galileo_fft_shift(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 size_t axes_count,
                                 const int64_t *axes,
                                 int32_t is_inverse,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor **out);

galileo_status galileo_fft_shift_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *x,
                                      size_t axes_count,
                                      const int64_t *axes,
                                      int32_t is_inverse,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor *out);

// The frequency of each bin of a transform of `length` samples that lie `spacing` apart. If
// `is_real` is 1, of the length / 2 + 1 bins of a real one. `queue` cannot be NULL.
galileo_status galileo_fft_frequencies(struct galileo_queue *queue,
                                       int64_t length,
                                       double spacing,
                                       int32_t is_real,
                                       galileo_dtype dtype,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

// As galileo_fft_frequencies, in the type of `out`.
galileo_status galileo_fft_frequencies_into(struct galileo_queue *queue,
                                            int64_t length,
                                            double spacing,
                                            int32_t is_real,
                                            const struct galileo_elementwise_options *options,
                                            struct galileo_tensor *out);

// The convolution of `a` and `b`, which have the same number of dimensions.
galileo_status galileo_convolve(struct galileo_queue *queue,
                                const struct galileo_tensor *a,
                                const struct galileo_tensor *b,
                                const struct galileo_convolve_options *options,
                                struct galileo_tensor **out);

galileo_status galileo_convolve_into(struct galileo_queue *queue,
                                     const struct galileo_tensor *a,
                                     const struct galileo_tensor *b,
                                     const struct galileo_convolve_options *options,
                                     struct galileo_tensor *out);

// As galileo_convolve, with `b` reversed and conjugated.
galileo_status galileo_correlate(struct galileo_queue *queue,
                                 const struct galileo_tensor *a,
                                 const struct galileo_tensor *b,
                                 const struct galileo_convolve_options *options,
                                 struct galileo_tensor **out);

galileo_status galileo_correlate_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *a,
                                      const struct galileo_tensor *b,
                                      const struct galileo_convolve_options *options,
                                      struct galileo_tensor *out);

// Puts `up` - 1 zeros between the elements of `x` along `axis`, convolves that with the vector
// `taps`, and keeps every `down`th result, as scipy.signal.upfirdn.
galileo_status galileo_upfirdn(struct galileo_queue *queue,
                               const struct galileo_tensor *taps,
                               const struct galileo_tensor *x,
                               int64_t up,
                               int64_t down,
                               int64_t axis,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_upfirdn_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *taps,
                                    const struct galileo_tensor *x,
                                    int64_t up,
                                    int64_t down,
                                    int64_t axis,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// The discrete cosine transform of type `kind`, from 1 to 4, or its inverse, as in SciPy.
// GALILEO_NORM_ORTHO makes its matrix orthogonal. The parts of complex numbers are transformed apart.
galileo_status galileo_dct(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           int64_t kind,
                           int32_t is_inverse,
                           const struct galileo_fft_options *options,
                           struct galileo_tensor **out);

galileo_status galileo_dct_into(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                int64_t kind,
                                int32_t is_inverse,
                                const struct galileo_fft_options *options,
                                struct galileo_tensor *out);

// As galileo_dct, with sines.
galileo_status galileo_dst(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           int64_t kind,
                           int32_t is_inverse,
                           const struct galileo_fft_options *options,
                           struct galileo_tensor **out);

galileo_status galileo_dst_into(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                int64_t kind,
                                int32_t is_inverse,
                                const struct galileo_fft_options *options,
                                struct galileo_tensor *out);

// `x` times 2 to the power `exponent`, which is an integer and broadcasts with it. Here and in its
// kin, an integer `x` is first cast to the narrowest float that holds it.
galileo_status galileo_ldexp(struct galileo_queue *queue,
                             const struct galileo_tensor *x,
                             const struct galileo_tensor *exponent,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_ldexp_into(struct galileo_queue *queue,
                                  const struct galileo_tensor *x,
                                  const struct galileo_tensor *exponent,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// Two tensors: the mantissas, whose size is at least 1/2 and under 1, and the i32 exponents. A
// zero, an infinity or NaN is its own mantissa, with exponent 0.
galileo_status galileo_frexp(struct galileo_queue *queue,
                             const struct galileo_tensor *x,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

// Two tensors: the fractional and the whole parts of `x`, each with its sign.
galileo_status galileo_modf(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// The step from `x` to the next value of its type away from zero, or for f16 upwards.
galileo_status galileo_spacing(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_spacing_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *x,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// How often each number from 0 on occurs in the vector of integers `x`, or the sum of the
// `weights` of those elements, which may be NULL. The result has at least `least` elements.
// Counts and sums of integers are i64, and other sums have at least the default float type. It
// waits once.
galileo_status galileo_bincount(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const struct galileo_tensor *weights,
                                int64_t least,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// How many elements of `x` lie between each two of the ascending `edges`, or the sum of their
// `weights`, as in galileo_bincount. A bin includes its lower edge, and the last one both.
galileo_status galileo_histogram(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 const struct galileo_tensor *edges,
                                 const struct galileo_tensor *weights,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor **out);

// As galileo_histogram for a matrix of `points`, with a vector of `edges` for each of its
// columns. The result has a dimension for each.
galileo_status galileo_histogram_nd(struct galileo_queue *queue,
                                    const struct galileo_tensor *points,
                                    size_t count,
                                    struct galileo_tensor *const *edges,
                                    const struct galileo_tensor *weights,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor **out);

// The edges of `bins` even bins, in the float type of `x` or the default one. They span the two
// numbers of `range`. If that is empty they span the elements, for which it waits once.
galileo_status galileo_histogram_edges(struct galileo_queue *queue,
                                       const struct galileo_tensor *x,
                                       int64_t bins,
                                       size_t range_count,
                                       const double *range,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

// `a` where `condition` is not zero and `b` elsewhere. Either may be a wrapped scalar.
galileo_status galileo_where(struct galileo_queue *queue,
                             const struct galileo_tensor *condition,
                             const struct galileo_tensor *a,
                             const struct galileo_tensor *b,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_where_into(struct galileo_queue *queue,
                                  const struct galileo_tensor *condition,
                                  const struct galileo_tensor *a,
                                  const struct galileo_tensor *b,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// Sets the elements of `out` to `value` where the bool `mask`, broadcast to it, is true.
galileo_status galileo_masked_fill(struct galileo_queue *queue,
                                   const struct galileo_tensor *mask,
                                   struct galileo_scalar value,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// The elements of `x` at `indices` along `axis`, whose dimensions take that one's place. A
// negative index counts from the end, and one out of range gives 0.
galileo_status galileo_take(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_tensor *indices,
                            int64_t axis,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_take_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 const struct galileo_tensor *indices,
                                 int64_t axis,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// As galileo_take, with a tensor of `indices` for each axis from `axis` on. They broadcast
// together, and their shape takes the place of those axes.
galileo_status galileo_take_nd(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               size_t count,
                               struct galileo_tensor *const *indices,
                               int64_t axis,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_take_nd_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *x,
                                    size_t count,
                                    struct galileo_tensor *const *indices,
                                    int64_t axis,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// For each line of `x` along `axis`, its elements at the same line of `indices`. The other
// dimensions broadcast. Indices count as in galileo_take.
galileo_status galileo_take_along_axis(struct galileo_queue *queue,
                                       const struct galileo_tensor *x,
                                       const struct galileo_tensor *indices,
                                       int64_t axis,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

galileo_status galileo_take_along_axis_into(struct galileo_queue *queue,
                                            const struct galileo_tensor *x,
                                            const struct galileo_tensor *indices,
                                            int64_t axis,
                                            const struct galileo_elementwise_options *options,
                                            struct galileo_tensor *out);

// The reverse of galileo_take: sets the elements of `out` at `indices` along `axis` to `values`,
// which are broadcast to them and cast. An index out of range is skipped. Of the values for one
// element, any may be the one that stays.
galileo_status galileo_put(struct galileo_queue *queue,
                           const struct galileo_tensor *indices,
                           const struct galileo_tensor *values,
                           int64_t axis,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor *out);

// As galileo_put, and the reverse of galileo_take_nd.
galileo_status galileo_put_nd(struct galileo_queue *queue,
                              size_t count,
                              struct galileo_tensor *const *indices,
                              const struct galileo_tensor *values,
                              int64_t axis,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor *out);

// As galileo_put_nd, but each element of `out` becomes `op` of itself and a value, once for
// each time that the indices name it. `op` is add, subtract, multiply, minimum or maximum. One
// build repeats it bit for bit on one device.
galileo_status galileo_scatter(struct galileo_queue *queue,
                               galileo_binary_op op,
                               size_t count,
                               struct galileo_tensor *const *indices,
                               const struct galileo_tensor *values,
                               int64_t axis,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor *out);

// The places of the elements of `x` that are not zero, in row-major order: a matrix of i64 with
// a row for each dimension. It waits once, to learn their number.
galileo_status galileo_nonzero(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

// The slices of `x` at which `mask` is not zero, in row-major order. `mask` has the shape of
// the dimensions from `axis` on, or of the first of those, and one dimension takes their place.
// It waits once.
galileo_status galileo_compress(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const struct galileo_tensor *mask,
                                int64_t axis,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// The reverse of galileo_compress: sets those slices of `out` to `values`, which are broadcast
// to them and cast. It waits once.
galileo_status galileo_put_masked(struct galileo_queue *queue,
                                  const struct galileo_tensor *mask,
                                  const struct galileo_tensor *values,
                                  int64_t axis,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// Each element of `x` along `axis`, as often as the same element of the vector `counts` says.
// It waits once.
galileo_status galileo_repeat_each(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   const struct galileo_tensor *counts,
                                   int64_t axis,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor **out);

// Each matrix with zeros above the diagonal that starts `k` columns to the right.
galileo_status galileo_tril(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            int64_t k,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_tril_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 int64_t k,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// Each matrix with zeros below the diagonal that starts `k` columns to the right.
galileo_status galileo_triu(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            int64_t k,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_triu_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 int64_t k,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// The `tensors` one after another along `axis`, in their promoted type.
galileo_status galileo_concat(struct galileo_queue *queue,
                              size_t count,
                              struct galileo_tensor *const *tensors,
                              int64_t axis,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_concat_into(struct galileo_queue *queue,
                                   size_t count,
                                   struct galileo_tensor *const *tensors,
                                   int64_t axis,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// The `tensors`, which have one shape, along a new `axis`, in their promoted type.
galileo_status galileo_stack(struct galileo_queue *queue,
                             size_t count,
                             struct galileo_tensor *const *tensors,
                             int64_t axis,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_stack_into(struct galileo_queue *queue,
                                  size_t count,
                                  struct galileo_tensor *const *tensors,
                                  int64_t axis,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// `x` moved on by each of `count` shifts along the same one of `axes`; what falls off the end
// comes back at the start. With one shift and NULL axes, `x` rolls in row-major order.
galileo_status galileo_roll(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            size_t count,
                            const int64_t *shifts,
                            const int64_t *axes,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_roll_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 size_t count,
                                 const int64_t *shifts,
                                 const int64_t *axes,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// `x` with `before[d]` and `after[d]` more elements in each dimension `d`. A constant, a ramp and
// a statistic read `value`. Later dimensions continue the padding of earlier ones.
galileo_status galileo_pad(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           const int64_t *before,
                           const int64_t *after,
                           galileo_pad_mode mode,
                           struct galileo_scalar value,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor **out);

galileo_status galileo_pad_into(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const int64_t *before,
                                const int64_t *after,
                                galileo_pad_mode mode,
                                struct galileo_scalar value,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor *out);

// As galileo_pad, with two `values` for each dimension: that for before, and that for after.
galileo_status galileo_pad_sides(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 const int64_t *before,
                                 const int64_t *after,
                                 galileo_pad_mode mode,
                                 const struct galileo_scalar *values,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor **out);

galileo_status galileo_pad_sides_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *x,
                                      const int64_t *before,
                                      const int64_t *after,
                                      galileo_pad_mode mode,
                                      const struct galileo_scalar *values,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor *out);

// Each element of `x` `times` times along `axis`.
galileo_status galileo_repeat(struct galileo_queue *queue,
                              const struct galileo_tensor *x,
                              int64_t times,
                              int64_t axis,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_repeat_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   int64_t times,
                                   int64_t axis,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// Copies of `x` side by side, `counts` of them along its last dimensions. If there are more
// counts than dimensions, `x` gains leading ones.
galileo_status galileo_tile(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            size_t counts_count,
                            const int64_t *counts,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_tile_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 size_t counts_count,
                                 const int64_t *counts,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// The lower triangular L for which each Hermitian matrix is L L^H, from its lower triangle. If
// `is_upper` is 1, it reads the upper one and gives L^H. It waits, and fails with
// GALILEO_ERROR_LINALG if a matrix is not positive definite. Here and in its kin, integers give the
// default float, and 16-bit floats give f32.
galileo_status galileo_cholesky(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                int32_t is_upper,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// Two tensors, without waiting: that of galileo_cholesky, and an i32 for each matrix. That is 0, or
// the order of its first leading minor that is not positive definite.
galileo_status galileo_cholesky_with_codes(struct galileo_queue *queue,
                                           const struct galileo_tensor *x,
                                           int32_t is_upper,
                                           const struct galileo_elementwise_options *options,
                                           struct galileo_tensor **out);

// Three tensors for P A = L U, without waiting. The first has U, and L below it without its diagonal
// of ones. The i64 pivots say which row step k has swapped with row k. The i32 code of a matrix is 0,
// or the number from 1 of the first zero on the diagonal of U.
galileo_status galileo_lu(struct galileo_queue *queue,
                          const struct galileo_tensor *x,
                          const struct galileo_elementwise_options *options,
                          struct galileo_tensor **out);

// The solution of a x = b, where `b` is one vector, or matrices whose batch broadcasts with that of
// `a`. It waits, and fails with GALILEO_ERROR_LINALG if a matrix is singular.
galileo_status galileo_solve(struct galileo_queue *queue,
                             const struct galileo_tensor *a,
                             const struct galileo_tensor *b,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

// Two tensors, without waiting: that of galileo_solve, and the codes of galileo_lu.
galileo_status galileo_solve_with_codes(struct galileo_queue *queue,
                                        const struct galileo_tensor *a,
                                        const struct galileo_tensor *b,
                                        const struct galileo_elementwise_options *options,
                                        struct galileo_tensor **out);

// As galileo_solve, for a triangular `a` whose other triangle is ignored. If `is_unit` is 1, its
// diagonal is taken to be 1, and it does not wait.
galileo_status galileo_solve_triangular(struct galileo_queue *queue,
                                        const struct galileo_tensor *a,
                                        const struct galileo_tensor *b,
                                        int32_t is_lower,
                                        int32_t is_unit,
                                        const struct galileo_elementwise_options *options,
                                        struct galileo_tensor **out);

// The inverse of each matrix. It waits and fails as galileo_solve does.
galileo_status galileo_inv(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor **out);

// Two tensors, without waiting: that of galileo_inv, and the codes of galileo_lu.
galileo_status galileo_inv_with_codes(struct galileo_queue *queue,
                                      const struct galileo_tensor *x,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor **out);

// The determinant of each matrix.
galileo_status galileo_det(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor **out);

// Two tensors: each determinant divided by its size, or 0, and the logarithm of that size.
galileo_status galileo_slogdet(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

// Two tensors: Q with orthonormal columns, and the upper triangular R. Q is square if `is_complete`
// is 1, and otherwise no wider than the matrix.
galileo_status galileo_qr(struct galileo_queue *queue,
                          const struct galileo_tensor *x,
                          int32_t is_complete,
                          const struct galileo_elementwise_options *options,
                          struct galileo_tensor **out);

// The R of galileo_qr alone, no taller than it is wide.
galileo_status galileo_qr_r(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// Two tensors: the ascending eigenvalues of each Hermitian matrix, and their vectors as columns. It
// reads only one triangle. It waits, and fails with GALILEO_ERROR_LINALG if that has an entry that is
// not finite.
galileo_status galileo_eigh(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            int32_t is_upper,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// Three tensors, without waiting: those of galileo_eigh, and an i32 for each matrix. That is 0, or 1
// if its values are NaN.
galileo_status galileo_eigh_with_codes(struct galileo_queue *queue,
                                       const struct galileo_tensor *x,
                                       int32_t is_upper,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

// The eigenvalues of galileo_eigh alone.
galileo_status galileo_eigvalsh(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                int32_t is_upper,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// Three tensors: U, the descending singular values s, and V^H, for which each matrix is
// U diag(s) V^H. U and V are square if `is_full` is 1, and otherwise have a column for each value. It
// waits and fails as galileo_eigh does.
galileo_status galileo_svd(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           int32_t is_full,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor **out);

// Four tensors, without waiting: those of galileo_svd, and codes as from galileo_eigh_with_codes.
galileo_status galileo_svd_with_codes(struct galileo_queue *queue,
                                      const struct galileo_tensor *x,
                                      int32_t is_full,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor **out);

// The singular values of galileo_svd alone.
galileo_status galileo_svdvals(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

// How many singular values of each matrix exceed `tolerance` times the greatest. That broadcasts with
// the batch. If it is NULL, it is the longer side times the type's epsilon.
galileo_status galileo_matrix_rank(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   const struct galileo_tensor *tolerance,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor **out);

// The pseudo-inverse of each matrix, from the singular values that galileo_matrix_rank counts.
galileo_status galileo_pinv(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_tensor *tolerance,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// Four tensors: the x of least norm that minimizes that of a x - b, the squared norm of each column of
// that, and the rank and the singular values of `a`. `tolerance` is as in galileo_matrix_rank.
galileo_status galileo_lstsq(struct galileo_queue *queue,
                             const struct galileo_tensor *a,
                             const struct galileo_tensor *b,
                             const struct galileo_tensor *tolerance,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

// The condition number of each matrix, which is infinite for a singular one.
galileo_status galileo_cond(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            galileo_matrix_norm_kind norm,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

// The sums of products of the `operands` that NumPy's `subscripts` describe, such as
// "bij,bjk->bik". It chooses the order of the products. Of the options, it takes `dtype` and
// `precision`.
galileo_status galileo_einsum(struct galileo_queue *queue,
                              const char *subscripts,
                              size_t count,
                              struct galileo_tensor *const *operands,
                              const struct galileo_matmul_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_einsum_into(struct galileo_queue *queue,
                                   const char *subscripts,
                                   size_t count,
                                   struct galileo_tensor *const *operands,
                                   const struct galileo_matmul_options *options,
                                   struct galileo_tensor *out);

// The view that `subscripts` of galileo_einsum describe, such as "iij->ji". If they sum over a
// label, it is GALILEO_ERROR_UNSUPPORTED.
galileo_status galileo_tensor_einsum_view(const struct galileo_tensor *x,
                                          const char *subscripts,
                                          struct galileo_tensor **out);

// The Kronecker product: a block for each element of `a`, which holds its products with `b`. The
// one with fewer dimensions gains leading ones.
galileo_status galileo_kron(struct galileo_queue *queue,
                            const struct galileo_tensor *a,
                            const struct galileo_tensor *b,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_kron_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *a,
                                 const struct galileo_tensor *b,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// The convolution of two vectors, in their promoted type, as numpy.convolve. Integers are exact,
// and wrap. GALILEO_CONVOLVE_SAME gives the length of the longer one. With at least 2048 results
// and as many elements in each vector, it waits once, to see whether Fourier transforms can serve.
galileo_status galileo_convolve1d(struct galileo_queue *queue,
                                  const struct galileo_tensor *a,
                                  const struct galileo_tensor *b,
                                  galileo_convolve_mode mode,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor **out);

galileo_status galileo_convolve1d_into(struct galileo_queue *queue,
                                       const struct galileo_tensor *a,
                                       const struct galileo_tensor *b,
                                       galileo_convolve_mode mode,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor *out);

// As galileo_convolve1d, with `b` reversed and conjugated, as numpy.correlate.
galileo_status galileo_correlate1d(struct galileo_queue *queue,
                                   const struct galileo_tensor *a,
                                   const struct galileo_tensor *b,
                                   galileo_convolve_mode mode,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor **out);

galileo_status galileo_correlate1d_into(struct galileo_queue *queue,
                                        const struct galileo_tensor *a,
                                        const struct galileo_tensor *b,
                                        galileo_convolve_mode mode,
                                        const struct galileo_elementwise_options *options,
                                        struct galileo_tensor *out);

// The derivative of `x` along `axis`, from central differences and, at the ends, one-sided ones
// of `edge_order` 1 or 2. `spacing` is a wrapped scalar, or a vector of the samples' coordinates.
galileo_status galileo_gradient(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const struct galileo_tensor *spacing,
                                int64_t axis,
                                int64_t edge_order,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

galileo_status galileo_gradient_into(struct galileo_queue *queue,
                                     const struct galileo_tensor *x,
                                     const struct galileo_tensor *spacing,
                                     int64_t axis,
                                     int64_t edge_order,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor *out);

// The integral of `y` along `axis` by the trapezoidal rule. `x` has the samples' coordinates: a
// vector, or a tensor that broadcasts with `y`. If it is NULL, they lie `dx` apart.
galileo_status galileo_trapezoid(struct galileo_queue *queue,
                                 const struct galileo_tensor *y,
                                 const struct galileo_tensor *x,
                                 const struct galileo_tensor *dx,
                                 int64_t axis,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor **out);

galileo_status galileo_trapezoid_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *y,
                                      const struct galileo_tensor *x,
                                      const struct galileo_tensor *dx,
                                      int64_t axis,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor *out);

// `x` with multiples of `period` added, so that no step along `axis` is larger than half of it.
// Steps under `threshold` stay as they are.
galileo_status galileo_unwrap(struct galileo_queue *queue,
                              const struct galileo_tensor *x,
                              struct galileo_scalar period,
                              double threshold,
                              int64_t axis,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_unwrap_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   struct galileo_scalar period,
                                   double threshold,
                                   int64_t axis,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// The polynomial with `coefficients`, the highest power's first, at each element of `x`. They run
// along the first axis, and their other axes broadcast with `x`.
galileo_status galileo_polyval(struct galileo_queue *queue,
                               const struct galileo_tensor *coefficients,
                               const struct galileo_tensor *x,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_polyval_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *coefficients,
                                    const struct galileo_tensor *x,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// The matrix whose rows hold the first `columns` powers of each element of the vector `x`, which
// start with the highest unless `increasing` is 1.
galileo_status galileo_vander(struct galileo_queue *queue,
                              const struct galileo_tensor *x,
                              int64_t columns,
                              int32_t increasing,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_vander_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   int64_t columns,
                                   int32_t increasing,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// The modified Bessel function of the first kind and order 0.
galileo_status galileo_i0(struct galileo_queue *queue,
                          const struct galileo_tensor *x,
                          const struct galileo_elementwise_options *options,
                          struct galileo_tensor **out);

galileo_status galileo_i0_into(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor *out);

// A symmetric window of `length` floats, whose middle is 1. Only Kaiser's reads `beta`. `queue`
// cannot be NULL.
galileo_status galileo_window_function(struct galileo_queue *queue,
                                       galileo_window_kind kind,
                                       int64_t length,
                                       double beta,
                                       galileo_dtype dtype,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

// As galileo_window_function, with the type and length of `out`.
galileo_status galileo_window_function_into(struct galileo_queue *queue,
                                            galileo_window_kind kind,
                                            double beta,
                                            const struct galileo_elementwise_options *options,
                                            struct galileo_tensor *out);

// `base` to the power of `count` evenly spaced numbers from `start`, of which the last is `stop` if
// `endpoint` is 1. Each of the three is a wrapped scalar or a tensor. The results run along a new
// first axis, before the shape that those broadcast to. `queue` cannot be NULL.
galileo_status galileo_logspace(struct galileo_queue *queue,
                                const struct galileo_tensor *start,
                                const struct galileo_tensor *stop,
                                int64_t count,
                                int32_t endpoint,
                                const struct galileo_tensor *base,
                                galileo_dtype dtype,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// As galileo_logspace, with the type and the first size of `out`.
galileo_status galileo_logspace_into(struct galileo_queue *queue,
                                     const struct galileo_tensor *start,
                                     const struct galileo_tensor *stop,
                                     int32_t endpoint,
                                     const struct galileo_tensor *base,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor *out);

// As galileo_logspace, for the geometric progression from `start` itself to `stop`. Neither may
// be 0. For a tensor, that is not checked.
galileo_status galileo_geomspace(struct galileo_queue *queue,
                                 const struct galileo_tensor *start,
                                 const struct galileo_tensor *stop,
                                 int64_t count,
                                 int32_t endpoint,
                                 galileo_dtype dtype,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor **out);

// As galileo_geomspace, with the type and the first size of `out`.
galileo_status galileo_geomspace_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *start,
                                      const struct galileo_tensor *stop,
                                      int32_t endpoint,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor *out);

// `x` rounded to `decimals` places after the point, or before it if that is negative. A tie goes
// to the even digit. Integers are exact, and wrap.
galileo_status galileo_round_decimals(struct galileo_queue *queue,
                                      const struct galileo_tensor *x,
                                      int64_t decimals,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor **out);

galileo_status galileo_round_decimals_into(struct galileo_queue *queue,
                                           const struct galileo_tensor *x,
                                           int64_t decimals,
                                           const struct galileo_elementwise_options *options,
                                           struct galileo_tensor *out);

// `x` with `nan` in place of NaN, and `high` and `low` in place of the infinities, in each part.
// Each is a wrapped scalar or a tensor. For the last two, NULL is that end of the type's finite range.
galileo_status galileo_nan_to_num(struct galileo_queue *queue,
                                  const struct galileo_tensor *x,
                                  const struct galileo_tensor *nan,
                                  const struct galileo_tensor *high,
                                  const struct galileo_tensor *low,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor **out);

galileo_status galileo_nan_to_num_into(struct galileo_queue *queue,
                                       const struct galileo_tensor *x,
                                       const struct galileo_tensor *nan,
                                       const struct galileo_tensor *high,
                                       const struct galileo_tensor *low,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor *out);

// Whether |a - b| <= atol + rtol * |b|, with broadcasting. An infinity is close only to itself, and
// NaN only to NaN, if `equal_nan` is 1. All but one of `a` and `b` may be wrapped scalars.
galileo_status galileo_isclose(struct galileo_queue *queue,
                               const struct galileo_tensor *a,
                               const struct galileo_tensor *b,
                               const struct galileo_tensor *rtol,
                               const struct galileo_tensor *atol,
                               int32_t equal_nan,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_isclose_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *a,
                                    const struct galileo_tensor *b,
                                    const struct galileo_tensor *rtol,
                                    const struct galileo_tensor *atol,
                                    int32_t equal_nan,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// At each of `x`, the piecewise linear function that has the values `fp` at the ascending
// points `xp`. Outside those it is `left` and `right`, or where they are NULL the first and the
// last value. The result has the default float type, or its complex one.
galileo_status galileo_interp(struct galileo_queue *queue,
                              const struct galileo_tensor *x,
                              const struct galileo_tensor *xp,
                              const struct galileo_tensor *fp,
                              const struct galileo_tensor *left,
                              const struct galileo_tensor *right,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_interp_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   const struct galileo_tensor *xp,
                                   const struct galileo_tensor *fp,
                                   const struct galileo_tensor *left,
                                   const struct galileo_tensor *right,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// As galileo_interp, for a function that repeats after `period`. `xp` may be in any order.
galileo_status galileo_interp_periodic(struct galileo_queue *queue,
                                       const struct galileo_tensor *x,
                                       const struct galileo_tensor *xp,
                                       const struct galileo_tensor *fp,
                                       double period,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

// alpha * a @ b, with NumPy's rules for vectors, batches and promotion, at any strides.
galileo_status galileo_matmul(struct galileo_queue *queue,
                              const struct galileo_tensor *a,
                              const struct galileo_tensor *b,
                              const struct galileo_matmul_options *options,
                              struct galileo_tensor **out);

// out = alpha * a @ b + beta * out. If `out` is wider than inputs of 16-bit floats or i8, it gets
// their sums before they are narrowed.
galileo_status galileo_matmul_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *a,
                                   const struct galileo_tensor *b,
                                   const struct galileo_matmul_options *options,
                                   struct galileo_tensor *out);

// The sums of conj(a) * b along `axis` of each. Their other axes broadcast.
galileo_status galileo_vecdot(struct galileo_queue *queue,
                              const struct galileo_tensor *a,
                              const struct galileo_tensor *b,
                              int64_t axis,
                              const struct galileo_matmul_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_vecdot_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *a,
                                   const struct galileo_tensor *b,
                                   int64_t axis,
                                   const struct galileo_matmul_options *options,
                                   struct galileo_tensor *out);

// The sums of a * b over `axis_count` pairs of their axes. The result has the other axes of `a`,
// then those of `b`.
galileo_status galileo_tensordot(struct galileo_queue *queue,
                                 const struct galileo_tensor *a,
                                 const struct galileo_tensor *b,
                                 size_t axis_count,
                                 const int64_t *a_axes,
                                 const int64_t *b_axes,
                                 const struct galileo_matmul_options *options,
                                 struct galileo_tensor **out);

galileo_status galileo_tensordot_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *a,
                                      const struct galileo_tensor *b,
                                      size_t axis_count,
                                      const int64_t *a_axes,
                                      const int64_t *b_axes,
                                      const struct galileo_matmul_options *options,
                                      struct galileo_tensor *out);

// The sum of each matrix's diagonal that starts `offset` columns to the right. It has the type
// of a sum if `dtype` is 0.
galileo_status galileo_trace(struct galileo_queue *queue,
                             const struct galileo_tensor *x,
                             int64_t offset,
                             galileo_dtype dtype,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_trace_into(struct galileo_queue *queue,
                                  const struct galileo_tensor *x,
                                  int64_t offset,
                                  galileo_dtype dtype,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// The product of each element of the vector `a` with each of the vector `b`.
galileo_status galileo_outer(struct galileo_queue *queue,
                             const struct galileo_tensor *a,
                             const struct galileo_tensor *b,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_outer_into(struct galileo_queue *queue,
                                  const struct galileo_tensor *a,
                                  const struct galileo_tensor *b,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// The cross products of the vectors of 3 along `axis` of each. Their other axes broadcast.
galileo_status galileo_cross(struct galileo_queue *queue,
                             const struct galileo_tensor *a,
                             const struct galileo_tensor *b,
                             int64_t axis,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

galileo_status galileo_cross_into(struct galileo_queue *queue,
                                  const struct galileo_tensor *a,
                                  const struct galileo_tensor *b,
                                  int64_t axis,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor *out);

// The product of `power` copies of each square matrix, or of its inverse if that is negative.
galileo_status galileo_matrix_power(struct galileo_queue *queue,
                                    const struct galileo_tensor *x,
                                    int64_t power,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor **out);

galileo_status galileo_matrix_power_into(struct galileo_queue *queue,
                                         const struct galileo_tensor *x,
                                         int64_t power,
                                         const struct galileo_elementwise_options *options,
                                         struct galileo_tensor *out);

// A norm of each matrix in the last two dimensions, which stay with size 1 if `keep_dims` is 1.
// That of integers has the default float type.
galileo_status galileo_matrix_norm(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   galileo_matrix_norm_kind norm,
                                   int32_t keep_dims,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor **out);

galileo_status galileo_matrix_norm_into(struct galileo_queue *queue,
                                        const struct galileo_tensor *x,
                                        galileo_matrix_norm_kind norm,
                                        int32_t keep_dims,
                                        const struct galileo_elementwise_options *options,
                                        struct galileo_tensor *out);

// Variates of `distribution`, in f32 or f64, or in i64 for a count. Its parameters are wrapped
// scalars or tensors that broadcast to `shape`, and the last may be left to their defaults. If a
// tensor's values must lie in a range, this waits in order to check them. `queue` cannot be NULL.
galileo_status galileo_random(struct galileo_queue *queue,
                              struct galileo_generator *generator,
                              galileo_distribution distribution,
                              size_t count,
                              struct galileo_tensor *const *parameters,
                              size_t shape_count,
                              const int64_t *shape,
                              galileo_dtype dtype,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

// As galileo_random, with the shape and type of `out`, in its row-major order.
galileo_status galileo_random_into(struct galileo_queue *queue,
                                   struct galileo_generator *generator,
                                   galileo_distribution distribution,
                                   size_t count,
                                   struct galileo_tensor *const *parameters,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// Integers from `low` up to `high`, which is among them only if `endpoint` is 1. Each bound is a
// wrapped scalar, or a tensor for which this waits in order to check it. `queue` cannot be NULL.
galileo_status galileo_random_integers(struct galileo_queue *queue,
                                       struct galileo_generator *generator,
                                       const struct galileo_tensor *low,
                                       const struct galileo_tensor *high,
                                       int32_t endpoint,
                                       size_t shape_count,
                                       const int64_t *shape,
                                       galileo_dtype dtype,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor **out);

// As galileo_random_integers, with the shape and type of `out`.
galileo_status galileo_random_integers_into(struct galileo_queue *queue,
                                            struct galileo_generator *generator,
                                            const struct galileo_tensor *low,
                                            const struct galileo_tensor *high,
                                            int32_t endpoint,
                                            const struct galileo_elementwise_options *options,
                                            struct galileo_tensor *out);

// Shares that add up to 1, in f64, with the concentrations along the last axis of `alpha`. Here and
// in the other distributions of vectors, the result has `shape` and one more axis, and the call
// waits in order to check its parameters.
galileo_status galileo_random_dirichlet(struct galileo_queue *queue,
                                        struct galileo_generator *generator,
                                        const struct galileo_tensor *alpha,
                                        size_t shape_count,
                                        const int64_t *shape,
                                        const struct galileo_elementwise_options *options,
                                        struct galileo_tensor **out);

// How many of `n` trials, as i64, have each outcome. The probabilities lie along the last axis of
// `p`, and the last outcome takes whatever the others leave.
galileo_status galileo_random_multinomial(struct galileo_queue *queue,
                                          struct galileo_generator *generator,
                                          const struct galileo_tensor *n,
                                          const struct galileo_tensor *p,
                                          size_t shape_count,
                                          const int64_t *shape,
                                          const struct galileo_elementwise_options *options,
                                          struct galileo_tensor **out);

// Normal vectors in the device's widest float. `cov` is symmetric and positive semidefinite.
galileo_status galileo_random_multivariate_normal(struct galileo_queue *queue,
                                                  struct galileo_generator *generator,
                                                  const struct galileo_tensor *mean,
                                                  const struct galileo_tensor *cov,
                                                  size_t shape_count,
                                                  const int64_t *shape,
                                                  const struct galileo_elementwise_options *options,
                                                  struct galileo_tensor **out);

// The integers below `count`, as i64, in a random order. `queue` cannot be NULL.
galileo_status galileo_random_permutation(struct galileo_queue *queue,
                                          struct galileo_generator *generator,
                                          int64_t count,
                                          const struct galileo_elementwise_options *options,
                                          struct galileo_tensor **out);

// The slices of `x` along `axis` in a random order. If `separately` is 1, each line along that
// axis gets an order of its own.
galileo_status galileo_random_shuffle(struct galileo_queue *queue,
                                      struct galileo_generator *generator,
                                      const struct galileo_tensor *x,
                                      int64_t axis,
                                      int32_t separately,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor **out);

galileo_status galileo_random_shuffle_into(struct galileo_queue *queue,
                                           struct galileo_generator *generator,
                                           const struct galileo_tensor *x,
                                           int64_t axis,
                                           int32_t separately,
                                           const struct galileo_elementwise_options *options,
                                           struct galileo_tensor *out);

// Integers below `count`, as i64, which are distinct unless `replace` is 1. They are equally
// likely if `p` is NULL. Otherwise they have those probabilities, for whose check this waits.
// `queue` cannot be NULL.
galileo_status galileo_random_choice(struct galileo_queue *queue,
                                     struct galileo_generator *generator,
                                     int64_t count,
                                     int32_t replace,
                                     const struct galileo_tensor *p,
                                     size_t shape_count,
                                     const int64_t *shape,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor **out);

// `op` of `x` over some axes. One build repeats it bit for bit on one device.
galileo_status galileo_reduce(struct galileo_queue *queue,
                              galileo_reduce_op op,
                              const struct galileo_tensor *x,
                              const struct galileo_reduce_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_reduce_into(struct galileo_queue *queue,
                                   galileo_reduce_op op,
                                   const struct galileo_tensor *x,
                                   const struct galileo_reduce_options *options,
                                   struct galileo_tensor *out);

// The running sums, products or extremes of `x` along `axis`.
galileo_status galileo_cumulative(struct galileo_queue *queue,
                                  galileo_cumulative_op op,
                                  const struct galileo_tensor *x,
                                  int64_t axis,
                                  const struct galileo_cumulative_options *options,
                                  struct galileo_tensor **out);

galileo_status galileo_cumulative_into(struct galileo_queue *queue,
                                       galileo_cumulative_op op,
                                       const struct galileo_tensor *x,
                                       int64_t axis,
                                       const struct galileo_cumulative_options *options,
                                       struct galileo_tensor *out);

// The differences between neighbours along `axis`, taken `order` times. Those of bools say
// whether they differ.
galileo_status galileo_diff(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            int64_t order,
                            int64_t axis,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_diff_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 int64_t order,
                                 int64_t axis,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// exp(x) divided by its sum along `axis`, without overflow on the way. Here and in its kin, integers
// give the default float, and a 16-bit float is rounded only at the end.
galileo_status galileo_softmax(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               int64_t axis,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_softmax_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *x,
                                    int64_t axis,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// The logarithm of galileo_softmax, accurate where that is tiny.
galileo_status galileo_log_softmax(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   int64_t axis,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor **out);

galileo_status galileo_log_softmax_into(struct galileo_queue *queue,
                                        const struct galileo_tensor *x,
                                        int64_t axis,
                                        const struct galileo_elementwise_options *options,
                                        struct galileo_tensor *out);

// The logarithm of the sum of exp(x) along `axis`, without overflow on the way. The result lacks
// that axis.
galileo_status galileo_logsumexp(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 int64_t axis,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor **out);

galileo_status galileo_logsumexp_into(struct galileo_queue *queue,
                                      const struct galileo_tensor *x,
                                      int64_t axis,
                                      const struct galileo_elementwise_options *options,
                                      struct galileo_tensor *out);

// (x - mean) / sqrt(variance + eps) * weight + bias, along the last axis. `weight` and `bias` are
// vectors of its length, or NULL for none.
galileo_status galileo_layer_norm(struct galileo_queue *queue,
                                  const struct galileo_tensor *x,
                                  const struct galileo_tensor *weight,
                                  const struct galileo_tensor *bias,
                                  double eps,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor **out);

galileo_status galileo_layer_norm_into(struct galileo_queue *queue,
                                       const struct galileo_tensor *x,
                                       const struct galileo_tensor *weight,
                                       const struct galileo_tensor *bias,
                                       double eps,
                                       const struct galileo_elementwise_options *options,
                                       struct galileo_tensor *out);

// x / sqrt(mean(x * x) + eps) * weight, along the last axis. `weight` is a vector of its length,
// or NULL for none.
galileo_status galileo_rms_norm(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const struct galileo_tensor *weight,
                                double eps,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

galileo_status galileo_rms_norm_into(struct galileo_queue *queue,
                                     const struct galileo_tensor *x,
                                     const struct galileo_tensor *weight,
                                     double eps,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor *out);

// The elements of `x` in `order` along `axis`. Equal ones keep their order. Complex numbers go
// by their real parts, and then by their imaginary ones.
galileo_status galileo_sort(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            int64_t axis,
                            galileo_sort_order order,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_sort_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 int64_t axis,
                                 galileo_sort_order order,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// The places along `axis`, as i64, from which galileo_sort takes its elements.
galileo_status galileo_argsort(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               int64_t axis,
                               galileo_sort_order order,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_argsort_into(struct galileo_queue *queue,
                                    const struct galileo_tensor *x,
                                    int64_t axis,
                                    galileo_sort_order order,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// As galileo_argsort by the last of `keys`, with ties broken by the one before it, and so on.
// The keys have one shape.
galileo_status galileo_lexsort(struct galileo_queue *queue,
                               size_t count,
                               struct galileo_tensor *const *keys,
                               int64_t axis,
                               galileo_sort_order order,
                               const struct galileo_elementwise_options *options,
                               struct galileo_tensor **out);

galileo_status galileo_lexsort_into(struct galileo_queue *queue,
                                    size_t count,
                                    struct galileo_tensor *const *keys,
                                    int64_t axis,
                                    galileo_sort_order order,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor *out);

// Two tensors: the first `k` elements along `axis` that galileo_sort would give, and their
// places.
galileo_status galileo_top_k(struct galileo_queue *queue,
                             const struct galileo_tensor *x,
                             int64_t k,
                             int64_t axis,
                             galileo_sort_order order,
                             const struct galileo_elementwise_options *options,
                             struct galileo_tensor **out);

// For each of `values`, the place in the ascending vector `sorted`, as i64, at which it keeps
// that in order. The two are compared in their promoted type, in which NaN comes last.
galileo_status galileo_searchsorted(struct galileo_queue *queue,
                                    const struct galileo_tensor *sorted,
                                    const struct galileo_tensor *values,
                                    galileo_search_side side,
                                    const struct galileo_elementwise_options *options,
                                    struct galileo_tensor **out);

galileo_status galileo_searchsorted_into(struct galileo_queue *queue,
                                         const struct galileo_tensor *sorted,
                                         const struct galileo_tensor *values,
                                         galileo_search_side side,
                                         const struct galileo_elementwise_options *options,
                                         struct galileo_tensor *out);

// The distinct elements of `x` in ascending order, or its distinct slices along `axis`. If
// `equal_nan` is 1, all NaNs count as one. It waits once, to learn their number.
galileo_status galileo_unique(struct galileo_queue *queue,
                              const struct galileo_tensor *x,
                              int64_t axis,
                              int32_t equal_nan,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

// Two tensors: that of galileo_unique, and how often each occurs.
galileo_status galileo_unique_counts(struct galileo_queue *queue,
                                     const struct galileo_tensor *x,
                                     int64_t axis,
                                     int32_t equal_nan,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor **out);

// Four tensors: that of galileo_unique, the place where each first occurs, the number among
// them of each element or slice of `x`, and how often each occurs. The last three are vectors
// of i64.
galileo_status galileo_unique_all(struct galileo_queue *queue,
                                  const struct galileo_tensor *x,
                                  int64_t axis,
                                  int32_t equal_nan,
                                  const struct galileo_elementwise_options *options,
                                  struct galileo_tensor **out);

// Whether each element of `x` equals one of `members`, in their promoted type.
galileo_status galileo_isin(struct galileo_queue *queue,
                            const struct galileo_tensor *x,
                            const struct galileo_tensor *members,
                            const struct galileo_elementwise_options *options,
                            struct galileo_tensor **out);

galileo_status galileo_isin_into(struct galileo_queue *queue,
                                 const struct galileo_tensor *x,
                                 const struct galileo_tensor *members,
                                 const struct galileo_elementwise_options *options,
                                 struct galileo_tensor *out);

// For each fraction in `q`, along the first dimension of the result, that quantile of `x` over
// `axes`, or over all if that is NULL. A NaN makes the result NaN, unless `skips_nan` is 1. If
// `dtype` is 0, the result has the type of `x`, or the default float if `method` interpolates
// integers.
galileo_status galileo_quantile(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                size_t q_count,
                                const double *q,
                                size_t axes_count,
                                const int64_t *axes,
                                galileo_quantile_method method,
                                int32_t skips_nan,
                                galileo_dtype dtype,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

// The median of `x` over `axes`. The arguments and the type are as in galileo_quantile.
galileo_status galileo_median(struct galileo_queue *queue,
                              const struct galileo_tensor *x,
                              size_t axes_count,
                              const int64_t *axes,
                              int32_t skips_nan,
                              const struct galileo_elementwise_options *options,
                              struct galileo_tensor **out);

galileo_status galileo_median_into(struct galileo_queue *queue,
                                   const struct galileo_tensor *x,
                                   size_t axes_count,
                                   const int64_t *axes,
                                   int32_t skips_nan,
                                   const struct galileo_elementwise_options *options,
                                   struct galileo_tensor *out);

// As galileo_reduce, over the elements at which the bool `mask`, broadcast to `x`, is true. A
// minimum or maximum needs an initial value. Places and norms take no mask.
galileo_status galileo_reduce_where(struct galileo_queue *queue,
                                    galileo_reduce_op op,
                                    const struct galileo_tensor *x,
                                    const struct galileo_tensor *mask,
                                    const struct galileo_reduce_options *options,
                                    struct galileo_tensor **out);

galileo_status galileo_reduce_where_into(struct galileo_queue *queue,
                                         galileo_reduce_op op,
                                         const struct galileo_tensor *x,
                                         const struct galileo_tensor *mask,
                                         const struct galileo_reduce_options *options,
                                         struct galileo_tensor *out);

// The greatest element less the least. Of the options, it takes the axes and `keep_dims`.
galileo_status galileo_ptp(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           const struct galileo_reduce_options *options,
                           struct galileo_tensor **out);

galileo_status galileo_ptp_into(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const struct galileo_reduce_options *options,
                                struct galileo_tensor *out);

// The mean of `x` with `weights`, which are broadcast to it, and the sum of the weights. `out` has
// room for both handles. Of the options, it takes the axes and `keep_dims`.
galileo_status galileo_average(struct galileo_queue *queue,
                               const struct galileo_tensor *x,
                               const struct galileo_tensor *weights,
                               const struct galileo_reduce_options *options,
                               struct galileo_tensor **out);

// The covariances of the rows of the matrix `x`, whose columns are observations. `correction` is
// taken from their count to make the divisor. `frequencies` says how often each was seen, and
// `weights` how much it counts. Either may be NULL.
galileo_status galileo_cov(struct galileo_queue *queue,
                           const struct galileo_tensor *x,
                           double correction,
                           const struct galileo_tensor *frequencies,
                           const struct galileo_tensor *weights,
                           const struct galileo_elementwise_options *options,
                           struct galileo_tensor **out);

galileo_status galileo_cov_into(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                double correction,
                                const struct galileo_tensor *frequencies,
                                const struct galileo_tensor *weights,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor *out);

// Pearson's correlation coefficients of the rows of the matrix `x`.
galileo_status galileo_corrcoef(struct galileo_queue *queue,
                                const struct galileo_tensor *x,
                                const struct galileo_elementwise_options *options,
                                struct galileo_tensor **out);

galileo_status galileo_corrcoef_into(struct galileo_queue *queue,
                                     const struct galileo_tensor *x,
                                     const struct galileo_elementwise_options *options,
                                     struct galileo_tensor *out);

// A view of every `step`th element along `axis`, from `start` up to but not including `stop`. As
// in Python, negative axes and positions count from the end, and positions past an end are
// clamped: INT64_MAX and INT64_MIN reach the ends.
galileo_status galileo_tensor_slice(const struct galileo_tensor *x,
                                    int64_t axis,
                                    int64_t start,
                                    int64_t stop,
                                    int64_t step,
                                    struct galileo_tensor **out);

// A view of the elements at `index` along `axis`, without that dimension.
galileo_status galileo_tensor_select(const struct galileo_tensor *x,
                                     int64_t axis,
                                     int64_t index,
                                     struct galileo_tensor **out);

// The view that NumPy gives for a list of places, slices, new axes and at most one ellipsis.
galileo_status galileo_tensor_index(const struct galileo_tensor *x,
                                    size_t count,
                                    const struct galileo_subscript *subscripts,
                                    struct galileo_tensor **out);

// A view with another shape, in which one size may be -1 for "the rest". Where that needs a copy
// it is GALILEO_ERROR_UNSUPPORTED: reshape the result of galileo_copy then.
galileo_status galileo_tensor_reshape(const struct galileo_tensor *x,
                                      size_t shape_count,
                                      const int64_t *shape,
                                      struct galileo_tensor **out);

// The view whose dimension `i` is dimension `axes[i]` of `x`.
galileo_status galileo_tensor_permute(const struct galileo_tensor *x,
                                      size_t axes_count,
                                      const int64_t *axes,
                                      struct galileo_tensor **out);

// The view with the last two dimensions swapped.
galileo_status galileo_tensor_matrix_transpose(const struct galileo_tensor *x,
                                               struct galileo_tensor **out);

// The view with the dimensions `first` and `second` swapped.
galileo_status galileo_tensor_swapaxes(const struct galileo_tensor *x,
                                       int64_t first,
                                       int64_t second,
                                       struct galileo_tensor **out);

// The view with the dimensions `sources` at `destinations`, and the others in their order.
galileo_status galileo_tensor_moveaxis(const struct galileo_tensor *x,
                                       size_t sources_count,
                                       const int64_t *sources,
                                       size_t destinations_count,
                                       const int64_t *destinations,
                                       struct galileo_tensor **out);

// The view with a new dimension of size 1 at each of `axes`, which count in the result.
galileo_status galileo_tensor_expand_dims(const struct galileo_tensor *x,
                                          size_t axes_count,
                                          const int64_t *axes,
                                          struct galileo_tensor **out);

// The view without `axes`, which must have size 1. NULL names all that have.
galileo_status galileo_tensor_squeeze(const struct galileo_tensor *x,
                                      size_t axes_count,
                                      const int64_t *axes,
                                      struct galileo_tensor **out);

// The view that repeats dimensions of size 1, and adds leading ones, to fill `shape`.
galileo_status galileo_tensor_broadcast_to(const struct galileo_tensor *x,
                                           size_t shape_count,
                                           const int64_t *shape,
                                           struct galileo_tensor **out);

// A view of windows of `size` elements along `axis`, one every `step`. That axis counts the
// windows, and a new last one runs through each.
galileo_status galileo_tensor_sliding_window(const struct galileo_tensor *x,
                                             int64_t axis,
                                             int64_t size,
                                             int64_t step,
                                             struct galileo_tensor **out);

// The view that runs backwards along `axes`, or along all if that is NULL.
galileo_status galileo_tensor_flip(const struct galileo_tensor *x,
                                   size_t axes_count,
                                   const int64_t *axes,
                                   struct galileo_tensor **out);

// The view of the real parts. A real tensor is its own.
galileo_status galileo_tensor_real(const struct galileo_tensor *x, struct galileo_tensor **out);

// The view of the imaginary parts of a complex tensor.
galileo_status galileo_tensor_imag(const struct galileo_tensor *x, struct galileo_tensor **out);

// The view of the same bytes as `dtype`. If that has another size, the last dimension must be
// contiguous, and it shrinks or grows to fit.
galileo_status galileo_tensor_reinterpret(const struct galileo_tensor *x,
                                          galileo_dtype dtype,
                                          struct galileo_tensor **out);

// A view of one diagonal of each matrix in the last two dimensions: the one that starts `offset`
// columns to the right, or rows down if that is negative.
galileo_status galileo_tensor_diagonal(const struct galileo_tensor *x,
                                       int64_t offset,
                                       struct galileo_tensor **out);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_matmul_options_init(struct galileo_matmul_options *options, size_t size);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_meshgrid_options_init(struct galileo_meshgrid_options *options, size_t size);

// Stores the start of an independent sequence, which the next block of `generator` chooses.
galileo_status galileo_generator_spawn(struct galileo_generator *generator,
                                       struct galileo_generator *out);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_reduce_options_init(struct galileo_reduce_options *options, size_t size);

// The destructor for a CPython capsule that holds a DLPack tensor: it deletes one that no consumer
// took. A binding cannot write this in Python, since it may run while an exception is pending.
void galileo_dlpack_capsule_destructor(void *capsule);

// For the Python package, which holds the interpreter's lock: galileo_tensor_index for the object
// `key`. It returns -1 for a key that holds anything but ints, slices, None and an ellipsis.
galileo_status galileo_python_index(const struct galileo_tensor *x,
                                    void *key,
                                    struct galileo_tensor **view);

// For the Python package: galileo_cast_into that view, with the lock released. It also returns -1
// for a `value` that would lose imaginary parts, or has more dimensions than the view.
galileo_status galileo_python_assign(struct galileo_queue *queue,
                                     const struct galileo_tensor *x,
                                     void *key,
                                     const struct galileo_tensor *value);

// For the Python package, which holds the interpreter's lock: a new tuple of the type's number
// and the shape of `x`. It returns NULL if `x` is no tensor, or if Python has run out of memory.
void *galileo_python_describe(const struct galileo_tensor *x);

// For the Python package, which has CPython call it on the main thread through Py_AddPendingCall.
// That thread's waits then run Python's signal handlers, and end if one raises. It returns 0.
int32_t galileo_python_watch_signals(void *_unused);

// For the Python package: the interpreter is about to exit because of Ctrl-C, so the views that it
// then drops do not wait for their work.
void galileo_python_exit_on_interrupt(void);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_context_options_init(struct galileo_context_options *options, size_t size);

// Opens `device`, or GALILEO_DEVICE_AUTO if it is NULL.
galileo_status galileo_context_new(const struct galileo_device *device,
                                   const struct galileo_context_options *options,
                                   struct galileo_context **out);

galileo_status galileo_context_get_device(const struct galileo_context *context,
                                          struct galileo_device **out);

// What runs its built-in kernels: GALILEO_BACKEND_NATIVE or GALILEO_BACKEND_OPENCL.
galileo_status galileo_context_get_backend(const struct galileo_context *context, int32_t *out);

// The type that integers become where an op needs floats: f64, or f32 without fp64.
galileo_status galileo_context_get_default_float(const struct galileo_context *context,
                                                 galileo_dtype *out);

// Loads programs now rather than at first use. `selection` lists families and types, as in
// "fft,matmul,f32"; NULL or "" means all.
galileo_status galileo_context_warm(const struct galileo_context *context, const char *selection);

// Fills in `*out`, whose size is `size`.
galileo_status galileo_context_get_program_stats(const struct galileo_context *context,
                                                 struct galileo_program_stats *out,
                                                 size_t size);

// Fills in `*out`, whose size is `size`.
galileo_status galileo_context_get_memory_stats(const struct galileo_context *context,
                                                struct galileo_memory_stats *out,
                                                size_t size);

// Launches the ops that still wait to be fused, and fills in `*out`, whose size is `size`.
galileo_status galileo_context_get_launch_stats(const struct galileo_context *context,
                                                struct galileo_launch_stats *out,
                                                size_t size);

// Sets the most bytes that the pool keeps for reuse, and frees what is over.
galileo_status galileo_context_set_pool_limit(struct galileo_context *context, uint64_t bytes);

// Gives the driver back all memory that no tensor uses.
galileo_status galileo_context_trim(struct galileo_context *context);

// Adds a reference, and returns its argument.
struct galileo_context *galileo_context_retain(struct galileo_context *context);

// Drops a reference.
void galileo_context_release(struct galileo_context *context);

// The number of devices, usable or not: the built-in CPU and those of all installed drivers.
galileo_status galileo_device_count(size_t *out);

// The device at `index` of those.
galileo_status galileo_device_get(size_t index, struct galileo_device **out);

// The best device of `kind`.
galileo_status galileo_device_choose(galileo_device_kind kind, struct galileo_device **out);

// The device "cpu", "gpu" (the best of each), "gpu:N" (in listing order), or "auto": what
// GALILEO_DEVICE names, else the best of all.
galileo_status galileo_device_named(const char *name, struct galileo_device **out);

// Fills in `*out`, whose size is `size`.
galileo_status galileo_device_get_info(const struct galileo_device *device,
                                       struct galileo_device_info *out,
                                       size_t size);

// Adds a reference, and returns its argument.
struct galileo_device *galileo_device_retain(struct galileo_device *device);

// Drops a reference.
void galileo_device_release(struct galileo_device *device);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_wait_options_init(struct galileo_wait_options *options, size_t size);

// Stores a GALILEO_EVENT constant.
galileo_status galileo_event_get_status(const struct galileo_event *event, int32_t *out);

// Stores 1 if it has completed, else 0. A failure means that the work failed.
galileo_status galileo_event_is_done(const struct galileo_event *event, int32_t *out);

galileo_status galileo_event_wait(const struct galileo_event *event);

galileo_status galileo_event_wait_with(const struct galileo_event *event,
                                       const struct galileo_wait_options *options);

// Waits for a launch or transfer on a queue with timing, and stores the seconds that the device
// worked on it.
galileo_status galileo_event_get_device_time(const struct galileo_event *event, double *out);

// Waits for both events, which come from queues with timing, and stores the device's seconds
// between them.
galileo_status galileo_event_elapsed(const struct galileo_event *start,
                                     const struct galileo_event *end,
                                     double *out);

// Adds a reference, and returns its argument.
struct galileo_event *galileo_event_retain(struct galileo_event *event);

// Drops a reference.
void galileo_event_release(struct galileo_event *event);

// A context that works in the caller's. `queue` becomes its default queue; if that is NULL, it
// makes one. `device` may be NULL if there is a `queue`, or if `context` has one device.
//
// Each _adopt call takes references of its own, and gives them up when Galileo has finished with
// the objects.
galileo_status galileo_context_adopt(struct _cl_context *context,
                                     struct _cl_device_id *device,
                                     struct _cl_command_queue *queue,
                                     const struct galileo_context_options *options,
                                     struct galileo_context **out);

// A queue that adds its work to the caller's, which must be in-order.
galileo_status galileo_queue_adopt(struct galileo_context *context,
                                   struct _cl_command_queue *queue,
                                   struct galileo_queue **out);

// The caller's event, for waits on the host or in a queue.
galileo_status galileo_event_adopt(struct galileo_context *context,
                                   struct _cl_event *event,
                                   struct galileo_event **out);

// A tensor in the caller's buffer. `strides` (NULL: row-major) and `offset` count elements. Galileo
// orders its own uses of the tensor; to order the caller's, share a queue or use events.
galileo_status galileo_tensor_adopt(struct galileo_context *context,
                                    struct _cl_mem *buffer,
                                    galileo_dtype dtype,
                                    size_t ndim,
                                    const int64_t *shape,
                                    const int64_t *strides,
                                    int64_t offset,
                                    struct galileo_tensor **out);

// Each _get_cl call lends a handle: retain it to keep it longer than its owner. On the built-in CPU
// it opens the CPU's OpenCL driver, and fails with GALILEO_ERROR_NO_DEVICE if there is none.
galileo_status galileo_context_get_cl(const struct galileo_context *context,
                                      struct _cl_context **out);

galileo_status galileo_device_get_cl(const struct galileo_device *device,
                                     struct _cl_device_id **out);

galileo_status galileo_queue_get_cl(const struct galileo_queue *queue,
                                    struct _cl_command_queue **out);

galileo_status galileo_event_get_cl(const struct galileo_event *event, struct _cl_event **out);

// The buffer in which `tensor` lies, at its offset and strides. It may be longer than the tensor.
galileo_status galileo_tensor_get_cl(const struct galileo_tensor *tensor, struct _cl_mem **out);

// A new sub-buffer that is exactly the contiguous `tensor`. The caller must release it.
galileo_status galileo_tensor_new_sub_buffer(const struct galileo_tensor *tensor,
                                             struct _cl_mem **out);

// Compiles into the disk cache each program of `selection` (as for galileo_context_warm) that is
// neither there nor embedded as machine code. `progress`, which may be NULL, runs on this thread.
// After GALILEO_ERROR_CANCELLED, what is done stays.
galileo_status galileo_context_precompile(const struct galileo_context *context,
                                          const char *selection,
                                          galileo_progress_callback progress,
                                          void *user_data);

// Sets every field to its default. `size` is `sizeof *options`.
galileo_status galileo_queue_options_init(struct galileo_queue_options *options, size_t size);

galileo_status galileo_queue_new(struct galileo_context *context,
                                 const struct galileo_queue_options *options,
                                 struct galileo_queue **out);

// The context's default queue, which is the one that a NULL queue stands for.
galileo_status galileo_context_get_queue(const struct galileo_context *context,
                                         struct galileo_queue **out);

// Sends the work enqueued so far to the device, without waiting.
galileo_status galileo_queue_flush(struct galileo_queue *queue);

// Waits for all work enqueued so far.
galileo_status galileo_queue_synchronize(struct galileo_queue *queue);

// An event that completes when all work enqueued so far has.
galileo_status galileo_queue_record(struct galileo_queue *queue, struct galileo_event **out);

// Makes all later work on `queue` wait for `event`, without blocking the caller.
galileo_status galileo_queue_wait_for(struct galileo_queue *queue,
                                      const struct galileo_event *event);

// Makes all later work on `queue` wait for its earlier work and for `count` events, without
// blocking the caller. `out` gets an event that completes when all those have, or is NULL.
galileo_status galileo_queue_barrier(struct galileo_queue *queue,
                                     size_t count,
                                     struct galileo_event *const *events,
                                     struct galileo_event **out);

// Adds a reference, and returns its argument.
struct galileo_queue *galileo_queue_retain(struct galileo_queue *queue);

// Drops a reference.
void galileo_queue_release(struct galileo_queue *queue);

// Its name, such as "f32", or "unknown". The string is never freed.
const char *galileo_dtype_name(galileo_dtype dtype);

// The bytes in one element.
galileo_status galileo_dtype_size(galileo_dtype dtype, size_t *out);

// The type in which tensors of `a` and `b` meet.
galileo_status galileo_dtype_promote(galileo_dtype a, galileo_dtype b, galileo_dtype *out);

// The type in which a tensor of `dtype` meets `scalar`, in a context whose default float is
// `default_float`.
galileo_status galileo_dtype_promote_scalar(galileo_dtype dtype,
                                            struct galileo_scalar scalar,
                                            galileo_dtype default_float,
                                            galileo_dtype *out);

// True unless `value` is 0.
struct galileo_scalar galileo_scalar_bool(int32_t value);

struct galileo_scalar galileo_scalar_i64(int64_t value);

struct galileo_scalar galileo_scalar_u64(uint64_t value);

struct galileo_scalar galileo_scalar_f64(double value);

struct galileo_scalar galileo_scalar_complex(double re, double im);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GALILEO_H */
