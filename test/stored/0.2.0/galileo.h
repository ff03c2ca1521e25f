#ifndef GALILEO_H
#define GALILEO_H
#include <stddef.h>
#include <stdint.h>
#define GALILEO_MAX_DIMS 16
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
#define GALILEO_UNARY_ABS 1
#define GALILEO_UNARY_NEGATIVE 2
#define GALILEO_UNARY_SIGN 3
#define GALILEO_UNARY_CONJ 4
#define GALILEO_UNARY_SQRT 5
#define GALILEO_UNARY_EXP 6
#define GALILEO_UNARY_LOG 7
#define GALILEO_UNARY_SIN 8
#define GALILEO_UNARY_COS 9
#define GALILEO_UNARY_TANH 10
#define GALILEO_UNARY_ACOS 11
#define GALILEO_UNARY_ACOSH 12
#define GALILEO_UNARY_ANGLE 13
#define GALILEO_UNARY_ASIN 14
#define GALILEO_UNARY_ASINH 15
#define GALILEO_UNARY_ATAN 16
#define GALILEO_UNARY_ATANH 17
#define GALILEO_UNARY_BITWISE_INVERT 18
#define GALILEO_UNARY_CBRT 19
#define GALILEO_UNARY_CEIL 20
#define GALILEO_UNARY_COSH 21
#define GALILEO_UNARY_ERF 22
#define GALILEO_UNARY_ERFC 23
#define GALILEO_UNARY_EXP2 24
#define GALILEO_UNARY_EXPM1 25
#define GALILEO_UNARY_FLOOR 26
#define GALILEO_UNARY_IMAG 27
#define GALILEO_UNARY_ISFINITE 28
#define GALILEO_UNARY_ISINF 29
#define GALILEO_UNARY_ISNAN 30
#define GALILEO_UNARY_LOG10 31
#define GALILEO_UNARY_LOG1P 32
#define GALILEO_UNARY_LOG2 33
#define GALILEO_UNARY_LOGICAL_NOT 34
#define GALILEO_UNARY_POSITIVE 35
#define GALILEO_UNARY_REAL 36
#define GALILEO_UNARY_RECIPROCAL 37
#define GALILEO_UNARY_ROUND 38
#define GALILEO_UNARY_RSQRT 39
#define GALILEO_UNARY_SIGMOID 40
#define GALILEO_UNARY_SIGNBIT 41
#define GALILEO_UNARY_SINH 42
#define GALILEO_UNARY_SQUARE 43
#define GALILEO_UNARY_TAN 44
#define GALILEO_UNARY_TRUNC 45
#define GALILEO_UNARY_ERFINV 46
#define GALILEO_UNARY_LGAMMA 47
#define GALILEO_UNARY_SINC 48
#define GALILEO_BINARY_ADD 1
#define GALILEO_BINARY_SUBTRACT 2
#define GALILEO_BINARY_MULTIPLY 3
#define GALILEO_BINARY_DIVIDE 4
#define GALILEO_BINARY_MAXIMUM 5
#define GALILEO_BINARY_ATAN2 6
#define GALILEO_BINARY_BITWISE_AND 7
#define GALILEO_BINARY_BITWISE_LEFT_SHIFT 8
#define GALILEO_BINARY_BITWISE_OR 9
#define GALILEO_BINARY_BITWISE_RIGHT_SHIFT 10
#define GALILEO_BINARY_BITWISE_XOR 11
#define GALILEO_BINARY_COMPLEX 12
#define GALILEO_BINARY_COPYSIGN 13
#define GALILEO_BINARY_EQUAL 14
#define GALILEO_BINARY_FLOOR_DIVIDE 15
#define GALILEO_BINARY_GREATER 16
#define GALILEO_BINARY_GREATER_EQUAL 17
#define GALILEO_BINARY_HYPOT 18
#define GALILEO_BINARY_LESS 19
#define GALILEO_BINARY_LESS_EQUAL 20
#define GALILEO_BINARY_LOGADDEXP 21
#define GALILEO_BINARY_LOGICAL_AND 22
#define GALILEO_BINARY_LOGICAL_OR 23
#define GALILEO_BINARY_LOGICAL_XOR 24
#define GALILEO_BINARY_MINIMUM 25
#define GALILEO_BINARY_NEXTAFTER 26
#define GALILEO_BINARY_NOT_EQUAL 27
#define GALILEO_BINARY_POW 28
#define GALILEO_BINARY_REMAINDER 29
#define GALILEO_BINARY_FMAX 30
#define GALILEO_BINARY_FMIN 31
#define GALILEO_BINARY_FMOD 32
#define GALILEO_BINARY_HEAVISIDE 33
#define GALILEO_BINARY_GCD 34
#define GALILEO_BINARY_LCM 35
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
#define GALILEO_CUMULATIVE_SUM 1
#define GALILEO_CUMULATIVE_PROD 2
#define GALILEO_CUMULATIVE_MIN 3
#define GALILEO_CUMULATIVE_MAX 4
#define GALILEO_DISTRIBUTION_UNIFORM 1
#define GALILEO_DISTRIBUTION_NORMAL 2
#define GALILEO_DISTRIBUTION_EXPONENTIAL 3
#define GALILEO_DISTRIBUTION_LOGNORMAL 4
#define GALILEO_DISTRIBUTION_LAPLACE 5
#define GALILEO_DISTRIBUTION_LOGISTIC 6
#define GALILEO_DISTRIBUTION_GUMBEL 7
#define GALILEO_DISTRIBUTION_RAYLEIGH 8
#define GALILEO_DISTRIBUTION_WEIBULL 9
#define GALILEO_DISTRIBUTION_PARETO 10
#define GALILEO_DISTRIBUTION_POWER 11
#define GALILEO_DISTRIBUTION_CAUCHY 12
#define GALILEO_DISTRIBUTION_TRIANGULAR 13
#define GALILEO_DISTRIBUTION_WALD 14
#define GALILEO_DISTRIBUTION_GEOMETRIC 15
#define GALILEO_DISTRIBUTION_GAMMA 16
#define GALILEO_DISTRIBUTION_BETA 17
#define GALILEO_DISTRIBUTION_CHISQUARE 18
#define GALILEO_DISTRIBUTION_F 19
#define GALILEO_DISTRIBUTION_STUDENT_T 20
#define GALILEO_DISTRIBUTION_POISSON 21
#define GALILEO_DISTRIBUTION_BINOMIAL 22
#define GALILEO_DISTRIBUTION_NEGATIVE_BINOMIAL 23
struct DLManagedTensor;
struct DLManagedTensorVersioned;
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
#define GALILEO_MAP_READ 1
#define GALILEO_MAP_WRITE 2
#define GALILEO_MAP_READ_WRITE 3
#define GALILEO_ON_CHIP_NO 0
#define GALILEO_ON_CHIP_PREFER 1
#define GALILEO_ON_CHIP_REQUIRE 2
#define GALILEO_LOCATION_DEVICE 0
#define GALILEO_LOCATION_ON_CHIP 1
#define GALILEO_LOCATION_HOST 2
#define GALILEO_ARGUMENT_TENSOR 1
#define GALILEO_ARGUMENT_SCALAR 2
#define GALILEO_ARGUMENT_VECTOR 3
#define GALILEO_ARGUMENT_BYTES 4
#define GALILEO_ARGUMENT_LOCAL 5
#define GALILEO_ARGUMENT_ELEMENTS 6
#define GALILEO_PARAMETER_POINTER 1
#define GALILEO_PARAMETER_VIEW 2
#define GALILEO_PARAMETER_LOCAL 3
#define GALILEO_PARAMETER_SCALAR 4
#define GALILEO_PARAMETER_VECTOR 5
#define GALILEO_PARAMETER_STRUCT 6
#define GALILEO_CONVOLVE_FULL 0
#define GALILEO_CONVOLVE_SAME 1
#define GALILEO_CONVOLVE_VALID 2
#define GALILEO_NORM_BACKWARD 0
#define GALILEO_NORM_ORTHO 1
#define GALILEO_NORM_FORWARD 2
#define GALILEO_MAX_NODES 1024
#define GALILEO_AXIS_FLAT 9223372036854775807
#define GALILEO_PRECISION_DEFAULT 0
#define GALILEO_PRECISION_TF32 1
#define GALILEO_PRECISION_SPLIT 2
#define GALILEO_DEFAULT -1
#define GALILEO_EMBEDDED_ALL 0
#define GALILEO_EMBEDDED_PORTABLE 1
#define GALILEO_EMBEDDED_NONE 2
#define GALILEO_STYLE_AUTO 0
#define GALILEO_STYLE_CPU 1
#define GALILEO_STYLE_GPU 2
#define GALILEO_BACKEND_AUTO 0
#define GALILEO_BACKEND_NATIVE 1
#define GALILEO_BACKEND_OPENCL 2
#define GALILEO_FUSION_AUTO 0
#define GALILEO_FUSION_OFF 1
#define GALILEO_FUSION_ALWAYS 2
#define GALILEO_EVENT_PENDING 0
#define GALILEO_EVENT_RUNNING 1
#define GALILEO_EVENT_COMPLETE 2
#define GALILEO_EVENT_FAILED 3
#define GALILEO_SCALAR_BOOL 1
#define GALILEO_SCALAR_I64 2
#define GALILEO_SCALAR_U64 3
#define GALILEO_SCALAR_F64 4
#define GALILEO_SCALAR_COMPLEX 5
#define GALILEO_SUBSCRIPT_AT 1
#define GALILEO_SUBSCRIPT_SLICE 2
#define GALILEO_SUBSCRIPT_NEW_AXIS 3
#define GALILEO_SUBSCRIPT_ELLIPSIS 4
typedef struct _cl_command_queue _cl_command_queue;
typedef struct _cl_context _cl_context;
typedef struct _cl_device_id _cl_device_id;
typedef struct _cl_event _cl_event;
typedef struct _cl_mem _cl_mem;
typedef struct galileo_context galileo_context;
typedef struct galileo_device galileo_device;
typedef struct galileo_event galileo_event;
typedef struct galileo_expression galileo_expression;
typedef struct galileo_fft_plan galileo_fft_plan;
typedef struct galileo_fused galileo_fused;
typedef struct galileo_kernel galileo_kernel;
typedef struct galileo_mapping galileo_mapping;
typedef struct galileo_module galileo_module;
typedef struct galileo_pinned galileo_pinned;
typedef struct galileo_queue galileo_queue;
typedef struct galileo_tensor galileo_tensor;
typedef int32_t galileo_status;
typedef struct galileo_dlpack_options {
    size_t struct_size;
    int32_t copy;
    int32_t to_host;
} galileo_dlpack_options;
typedef void (*galileo_release_callback)(void *user_data);
typedef struct galileo_host_options {
    size_t struct_size;
    const int64_t *strides;
    galileo_release_callback release;
    void *user_data;
    int32_t read_only;
    int32_t reserved;
} galileo_host_options;
typedef int32_t galileo_dtype;
typedef void (*galileo_text_callback)(void *user_data, const char *text);
typedef struct galileo_tensor_options {
    size_t struct_size;
    int32_t on_chip;
    int32_t eager;
} galileo_tensor_options;
typedef union galileo_scalar_value {
    int64_t i64;
    uint64_t u64;
    double f64;
    double parts[2];
} galileo_scalar_value;
typedef struct galileo_scalar {
    int32_t kind;
    int32_t reserved;
    union galileo_scalar_value value;
} galileo_scalar;
typedef struct galileo_tensor_info {
    galileo_dtype dtype;
    int32_t is_contiguous;
    size_t ndim;
    const int64_t *shape;
    const int64_t *strides;
    int64_t offset;
    int64_t count;
    int32_t location;
    int32_t is_read_only;
} galileo_tensor_info;
typedef struct galileo_wait_options {
    size_t struct_size;
    double timeout;
    int32_t sleep;
    int32_t reserved;
} galileo_wait_options;
typedef struct galileo_argument {
    int32_t kind;
    int32_t reserved;
    const void *pointer;
    size_t size;
    struct galileo_scalar scalar;
} galileo_argument;
typedef struct galileo_launch_options {
    size_t struct_size;
    const int64_t *group;
    const int64_t *offset;
} galileo_launch_options;
typedef struct galileo_kernel_info {
    const char *name;
    size_t parameter_count;
    int64_t required_group[3];
    galileo_dtype dtype;
    int32_t reserved;
} galileo_kernel_info;
typedef struct galileo_parameter_info {
    const char *name;
    const char *type_name;
    int32_t kind;
    int32_t is_const;
    galileo_dtype dtype;
    int32_t lanes;
    size_t size;
    size_t alignment;
} galileo_parameter_info;
typedef struct galileo_convolve_options {
    size_t struct_size;
    int32_t mode;
    uint32_t axis_count;
    const int64_t *axes;
} galileo_convolve_options;
typedef struct galileo_cumulative_options {
    size_t struct_size;
    galileo_dtype dtype;
    int32_t include_initial;
    int32_t skip_nan;
    int32_t reserved;
} galileo_cumulative_options;
typedef struct galileo_elementwise_options {
    size_t struct_size;
} galileo_elementwise_options;
typedef struct galileo_fft_options {
    size_t struct_size;
    int32_t norm;
    uint32_t axis_count;
    const int64_t *axes;
    const int64_t *lengths;
} galileo_fft_options;
typedef int32_t galileo_fft_kind;
typedef struct galileo_fft_plan_info {
    uint64_t scratch_bytes;
    uint64_t in_place_scratch_bytes;
    size_t result_ndim;
    const int64_t *result_shape;
    galileo_dtype result_dtype;
    int32_t reserved;
} galileo_fft_plan_info;
typedef int32_t galileo_node;
typedef int32_t galileo_unary_op;
typedef int32_t galileo_binary_op;
typedef int32_t galileo_reduce_op;
typedef struct galileo_reduce_options {
    size_t struct_size;
    const int64_t *axes;
    size_t axis_count;
    int32_t keep_dims;
    galileo_dtype dtype;
    double correction;
    double order;
    int32_t skip_nan;
    int32_t has_initial;
    struct galileo_scalar initial;
} galileo_reduce_options;
typedef struct galileo_fused_output_info {
    galileo_dtype dtype;
    int32_t reserved;
    size_t ndim;
    int64_t shape[16];
} galileo_fused_output_info;
typedef struct galileo_meshgrid_options {
    size_t struct_size;
    int32_t matrix_indexing;
    int32_t sparse;
    int32_t views;
    int32_t reserved;
} galileo_meshgrid_options;
typedef int32_t galileo_pad_mode;
typedef int32_t galileo_matrix_norm_kind;
typedef struct galileo_matmul_options {
    size_t struct_size;
    struct galileo_scalar alpha;
    struct galileo_scalar beta;
    int32_t precision;
    galileo_dtype dtype;
    int32_t conjugate_a;
    int32_t conjugate_b;
} galileo_matmul_options;
typedef int32_t galileo_convolve_mode;
typedef int32_t galileo_window_kind;
typedef struct galileo_generator {
    uint64_t seed;
    uint64_t stream;
    uint64_t position;
} galileo_generator;
typedef int32_t galileo_distribution;
typedef int32_t galileo_cumulative_op;
typedef int32_t galileo_sort_order;
typedef int32_t galileo_search_side;
typedef int32_t galileo_quantile_method;
typedef struct galileo_subscript {
    int32_t kind;
    int32_t reserved;
    int64_t start;
    int64_t stop;
    int64_t step;
} galileo_subscript;
typedef struct galileo_context_options {
    size_t struct_size;
    int32_t jit;
    int32_t disk_cache;
    int32_t embedded;
    int32_t style;
    const char *cache_dir;
    int64_t memory_limit;
    int64_t pool_limit;
    int32_t backend;
    int32_t threads;
    int32_t fusion;
    int32_t check_indices;
} galileo_context_options;
typedef struct galileo_program_stats {
    uint64_t embedded;
    uint64_t disk_cache;
    uint64_t intermediate;
    uint64_t source;
    uint64_t kernels_compiled;
} galileo_program_stats;
typedef struct galileo_memory_stats {
    uint64_t used_bytes;
    uint64_t peak_bytes;
    uint64_t pooled_bytes;
    uint64_t pool_limit;
    uint64_t memory_limit;
    uint64_t driver_allocations;
    uint64_t reuses;
} galileo_memory_stats;
typedef struct galileo_launch_stats {
    uint64_t calls;
    uint64_t launches;
} galileo_launch_stats;
typedef int32_t galileo_device_kind;
typedef struct galileo_device_info {
    const char *label;
    const char *name;
    const char *platform;
    const char *driver_version;
    galileo_device_kind kind;
    int32_t has_fp64;
    uint64_t compute_units;
    uint64_t memory_bytes;
    uint64_t programs;
    uint64_t native_programs;
    uint64_t on_chip_bytes;
    const char *unusable_reason;
} galileo_device_info;
typedef int32_t (*galileo_progress_callback)(void *user_data, size_t done, size_t total, const char *program);
typedef struct galileo_queue_options {
    size_t struct_size;
    int32_t timing;
    int32_t reserved;
} galileo_queue_options;
#define GALILEO_OK 0
#define GALILEO_ERROR_NULL 100
#define GALILEO_ERROR_INVALID_ARGUMENT 101
#define GALILEO_ERROR_SHAPE 102
#define GALILEO_ERROR_TYPE 103
#define GALILEO_ERROR_INDEX 104
#define GALILEO_ERROR_OVERFLOW 105
#define GALILEO_ERROR_WRONG_CONTEXT 106
#define GALILEO_ERROR_OVERLAPPING_OUTPUT 107
#define GALILEO_ERROR_INVALID_MODULE 108
#define GALILEO_ERROR_ACCESS 109
#define GALILEO_ERROR_LINALG 110
#define GALILEO_ERROR_UNSUPPORTED 200
#define GALILEO_ERROR_COMPILE_FORBIDDEN 201
#define GALILEO_ERROR_NO_DEVICE 300
#define GALILEO_ERROR_OUT_OF_MEMORY 301
#define GALILEO_ERROR_FORKED 302
#define GALILEO_ERROR_NO_ON_CHIP_MEMORY 303
#define GALILEO_ERROR_IO 304
#define GALILEO_ERROR_TIMEOUT 305
#define GALILEO_ERROR_CANCELLED 306
#define GALILEO_ERROR_DRIVER 400
#define GALILEO_ERROR_INTERNAL 900
#define GALILEO_FFT_FORWARD 1
#define GALILEO_FFT_INVERSE 2
#define GALILEO_FFT_REAL_FORWARD 3
#define GALILEO_FFT_REAL_INVERSE 4
#define GALILEO_FFT_HERMITIAN_FORWARD 5
#define GALILEO_FFT_HERMITIAN_INVERSE 6
#define GALILEO_PAD_CONSTANT 1
#define GALILEO_PAD_REFLECT 2
#define GALILEO_PAD_WRAP 3
#define GALILEO_PAD_EDGE 4
#define GALILEO_PAD_SYMMETRIC 5
#define GALILEO_PAD_REFLECT_ODD 6
#define GALILEO_PAD_SYMMETRIC_ODD 7
#define GALILEO_PAD_LINEAR_RAMP 8
#define GALILEO_PAD_MEAN 9
#define GALILEO_PAD_MAXIMUM 10
#define GALILEO_PAD_MINIMUM 11
#define GALILEO_PAD_EMPTY 12
#define GALILEO_MATRIX_NORM_FROBENIUS 1
#define GALILEO_MATRIX_NORM_MAX_COLUMN_SUM 2
#define GALILEO_MATRIX_NORM_MIN_COLUMN_SUM 3
#define GALILEO_MATRIX_NORM_MAX_ROW_SUM 4
#define GALILEO_MATRIX_NORM_MIN_ROW_SUM 5
#define GALILEO_MATRIX_NORM_MAX_SINGULAR_VALUE 6
#define GALILEO_MATRIX_NORM_MIN_SINGULAR_VALUE 7
#define GALILEO_MATRIX_NORM_NUCLEAR 8
#define GALILEO_SORT_ASCENDING 1
#define GALILEO_SORT_DESCENDING 2
#define GALILEO_SEARCH_LEFT 1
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
#define GALILEO_WINDOW_HANNING 1
#define GALILEO_WINDOW_HAMMING 2
#define GALILEO_WINDOW_BLACKMAN 3
#define GALILEO_WINDOW_BARTLETT 4
#define GALILEO_WINDOW_KAISER 5
#define GALILEO_DEVICE_AUTO 0
#define GALILEO_DEVICE_CPU 1
#define GALILEO_DEVICE_GPU 2
#define GALILEO_DEVICE_OTHER 3
#ifdef __cplusplus
extern "C" {
#endif
const char *galileo_version(void);
const char *galileo_last_error(void);
galileo_status galileo_dlpack_options_init(struct galileo_dlpack_options *options, size_t size);
galileo_status galileo_tensor_to_dlpack(struct galileo_queue *queue, const struct galileo_tensor *tensor, const struct galileo_dlpack_options *options, struct DLManagedTensorVersioned **out);
galileo_status galileo_tensor_from_dlpack(struct galileo_queue *queue, struct DLManagedTensorVersioned *managed, const struct galileo_dlpack_options *options, struct galileo_tensor **out);
galileo_status galileo_tensor_to_dlpack_unversioned(struct galileo_queue *queue, const struct galileo_tensor *tensor, const struct galileo_dlpack_options *options, struct DLManagedTensor **out);
galileo_status galileo_tensor_from_dlpack_unversioned(struct galileo_queue *queue, struct DLManagedTensor *managed, const struct galileo_dlpack_options *options, struct galileo_tensor **out);
galileo_status galileo_tensor_get_dlpack_device(const struct galileo_tensor *tensor, int32_t *out);
galileo_status galileo_host_options_init(struct galileo_host_options *options, size_t size);
galileo_status galileo_tensor_from_host(struct galileo_context *context, galileo_dtype dtype, size_t ndim, const int64_t *shape, void *data, const struct galileo_host_options *options, struct galileo_tensor **out);
galileo_status galileo_tensor_copy_to_device(struct galileo_queue *queue, struct galileo_tensor *tensor, struct galileo_event **out);
galileo_status galileo_tensor_copy_to_host(struct galileo_queue *queue, const struct galileo_tensor *tensor, struct galileo_event **out);
galileo_status galileo_tensor_print(struct galileo_queue *queue, const struct galileo_tensor *x, galileo_text_callback receive, void *user_data);
galileo_status galileo_tensors_may_share_memory(size_t count, struct galileo_tensor *const *tensors, int32_t *out);
galileo_status galileo_tensor_map(struct galileo_queue *queue, struct galileo_tensor *tensor, int32_t access, struct galileo_mapping **out);
galileo_status galileo_mapping_get_data(const struct galileo_mapping *mapping, void **out);
galileo_status galileo_pinned_new(struct galileo_context *context, size_t bytes, struct galileo_pinned **out);
galileo_status galileo_pinned_get_data(const struct galileo_pinned *pinned, void **out);
struct galileo_mapping *galileo_mapping_retain(struct galileo_mapping *mapping);
void galileo_mapping_release(struct galileo_mapping *mapping);
struct galileo_pinned *galileo_pinned_retain(struct galileo_pinned *pinned);
void galileo_pinned_release(struct galileo_pinned *pinned);
galileo_status galileo_tensor_options_init(struct galileo_tensor_options *options, size_t size);
galileo_status galileo_tensor_new(struct galileo_context *context, galileo_dtype dtype, size_t ndim, const int64_t *shape, const struct galileo_tensor_options *options, struct galileo_tensor **out);
galileo_status galileo_tensor_from_scalar(struct galileo_scalar scalar, struct galileo_tensor **out);
galileo_status galileo_tensor_get_info(const struct galileo_tensor *tensor, struct galileo_tensor_info *out, size_t size);
galileo_status galileo_tensor_get_context(const struct galileo_tensor *tensor, struct galileo_context **out);
struct galileo_tensor *galileo_tensor_retain(struct galileo_tensor *tensor);
void galileo_tensor_release(struct galileo_tensor *tensor);
galileo_status galileo_tensor_write(struct galileo_queue *queue, struct galileo_tensor *tensor, const void *data, size_t bytes);
galileo_status galileo_tensor_write_with(struct galileo_queue *queue, struct galileo_tensor *tensor, const void *data, size_t bytes, const struct galileo_wait_options *options);
galileo_status galileo_tensor_read(struct galileo_queue *queue, const struct galileo_tensor *tensor, void *data, size_t bytes);
galileo_status galileo_tensor_read_with(struct galileo_queue *queue, const struct galileo_tensor *tensor, void *data, size_t bytes, const struct galileo_wait_options *options);
galileo_status galileo_tensor_write_async(struct galileo_queue *queue, struct galileo_tensor *tensor, const void *data, size_t bytes, galileo_release_callback release, void *user_data, struct galileo_event **out);
galileo_status galileo_tensor_read_async(struct galileo_queue *queue, const struct galileo_tensor *tensor, void *data, size_t bytes, galileo_release_callback release, void *user_data, struct galileo_event **out);
galileo_status galileo_tensor_record_ready(struct galileo_queue *queue, const struct galileo_tensor *tensor, int32_t writes, struct galileo_event **out);
struct galileo_argument galileo_argument_tensor(const struct galileo_tensor *tensor);
struct galileo_argument galileo_argument_scalar(struct galileo_scalar scalar);
struct galileo_argument galileo_argument_vector(const struct galileo_scalar *lanes, size_t count);
struct galileo_argument galileo_argument_elements(galileo_dtype dtype, const void *data, size_t count);
struct galileo_argument galileo_argument_bytes(const void *data, size_t size);
struct galileo_argument galileo_argument_local(size_t size);
galileo_status galileo_launch_options_init(struct galileo_launch_options *options, size_t size);
galileo_status galileo_launch(struct galileo_queue *queue, const struct galileo_kernel *kernel, size_t ndim, const int64_t *range, size_t argument_count, const struct galileo_argument *arguments, const struct galileo_launch_options *options, struct galileo_event **out);
galileo_status galileo_module_load(struct galileo_context *context, const char *path, struct galileo_module **out);
galileo_status galileo_module_from_bytes(struct galileo_context *context, const void *data, size_t size, struct galileo_module **out);
galileo_status galileo_module_get_kernel_count(const struct galileo_module *module, size_t *out);
galileo_status galileo_module_get_kernel_info(const struct galileo_module *module, size_t index, struct galileo_kernel_info *out, size_t size);
galileo_status galileo_module_get_kernel(const struct galileo_module *module, const char *name, galileo_dtype dtype, struct galileo_kernel **out);
galileo_status galileo_kernel_get_info(const struct galileo_kernel *kernel, struct galileo_kernel_info *out, size_t size);
galileo_status galileo_kernel_get_parameter_info(const struct galileo_kernel *kernel, size_t index, struct galileo_parameter_info *out, size_t size);
struct galileo_module *galileo_module_retain(struct galileo_module *module);
void galileo_module_release(struct galileo_module *module);
struct galileo_kernel *galileo_kernel_retain(struct galileo_kernel *kernel);
void galileo_kernel_release(struct galileo_kernel *kernel);
galileo_status galileo_convolve_options_init(struct galileo_convolve_options *options, size_t size);
galileo_status galileo_cumulative_options_init(struct galileo_cumulative_options *options, size_t size);
galileo_status galileo_elementwise_options_init(struct galileo_elementwise_options *options, size_t size);
galileo_status galileo_fft_options_init(struct galileo_fft_options *options, size_t size);
galileo_status galileo_fft_next_fast_len(int64_t target, int32_t is_real, int64_t *out);
galileo_status galileo_fft_plan_new(struct galileo_queue *queue, galileo_fft_kind kind, galileo_dtype dtype, size_t ndim, const int64_t *shape, const struct galileo_fft_options *options, struct galileo_fft_plan **out);
galileo_status galileo_fft_plan_get_info(const struct galileo_fft_plan *plan, struct galileo_fft_plan_info *out, size_t size);
struct galileo_fft_plan *galileo_fft_plan_retain(struct galileo_fft_plan *plan);
void galileo_fft_plan_release(struct galileo_fft_plan *plan);
galileo_status galileo_expression_new(struct galileo_expression **out);
galileo_status galileo_expression_argument(struct galileo_expression *expression, size_t index, galileo_node *out);
galileo_status galileo_expression_scalar(struct galileo_expression *expression, struct galileo_scalar value, galileo_node *out);
galileo_status galileo_expression_unary(struct galileo_expression *expression, galileo_unary_op op, galileo_node x, galileo_node *out);
galileo_status galileo_expression_binary(struct galileo_expression *expression, galileo_binary_op op, galileo_node a, galileo_node b, galileo_node *out);
galileo_status galileo_expression_where(struct galileo_expression *expression, galileo_node condition, galileo_node a, galileo_node b, galileo_node *out);
galileo_status galileo_expression_cast(struct galileo_expression *expression, galileo_node x, galileo_dtype dtype, galileo_node *out);
galileo_status galileo_expression_reduce(struct galileo_expression *expression, galileo_reduce_op op, galileo_node x, const struct galileo_reduce_options *options, galileo_node *out);
galileo_status galileo_fused_new(const struct galileo_expression *expression, size_t count, const galileo_node *outputs, struct galileo_fused **out);
galileo_status galileo_fused_run(struct galileo_queue *queue, const struct galileo_fused *fused, size_t argument_count, struct galileo_tensor *const *arguments, const struct galileo_elementwise_options *options, size_t output_count, struct galileo_tensor **outputs);
galileo_status galileo_fused_count_launches(struct galileo_queue *queue, const struct galileo_fused *fused, size_t argument_count, struct galileo_tensor *const *arguments, const struct galileo_elementwise_options *options, size_t output_count, struct galileo_tensor *const *outputs, size_t *out);
galileo_status galileo_fused_get_output_info(const struct galileo_fused *fused, size_t argument_count, struct galileo_tensor *const *arguments, size_t index, struct galileo_fused_output_info *out, size_t size);
struct galileo_expression *galileo_expression_retain(struct galileo_expression *expression);
void galileo_expression_release(struct galileo_expression *expression);
struct galileo_fused *galileo_fused_retain(struct galileo_fused *fused);
void galileo_fused_release(struct galileo_fused *fused);
galileo_status galileo_arange(struct galileo_queue *queue, struct galileo_scalar start, struct galileo_scalar stop, struct galileo_scalar step, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_arange_into(struct galileo_queue *queue, struct galileo_scalar start, struct galileo_scalar stop, struct galileo_scalar step, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_linspace(struct galileo_queue *queue, struct galileo_scalar start, struct galileo_scalar stop, int64_t count, int32_t endpoint, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_linspace_into(struct galileo_queue *queue, struct galileo_scalar start, struct galileo_scalar stop, int32_t endpoint, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_eye(struct galileo_queue *queue, int64_t rows, int64_t columns, int64_t k, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_eye_into(struct galileo_queue *queue, int64_t k, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_meshgrid(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *vectors, const struct galileo_meshgrid_options *options, struct galileo_tensor **out);
galileo_status galileo_unary(struct galileo_queue *queue, galileo_unary_op op, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_unary_into(struct galileo_queue *queue, galileo_unary_op op, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_binary(struct galileo_queue *queue, galileo_binary_op op, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_binary_into(struct galileo_queue *queue, galileo_binary_op op, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_copy(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_cast(struct galileo_queue *queue, const struct galileo_tensor *x, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_cast_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_clip(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *min, const struct galileo_tensor *max, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_clip_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *min, const struct galileo_tensor *max, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_iq_to_complex(struct galileo_queue *queue, const struct galileo_tensor *x, double offset, double scale, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_iq_to_complex_into(struct galileo_queue *queue, const struct galileo_tensor *x, double offset, double scale, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_fill(struct galileo_queue *queue, struct galileo_scalar value, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_fft(struct galileo_queue *queue, galileo_fft_kind kind, const struct galileo_tensor *x, const struct galileo_fft_options *options, struct galileo_tensor **out);
galileo_status galileo_fft_into(struct galileo_queue *queue, galileo_fft_kind kind, const struct galileo_tensor *x, const struct galileo_fft_options *options, struct galileo_tensor *out);
galileo_status galileo_fft_planned(struct galileo_queue *queue, const struct galileo_fft_plan *plan, const struct galileo_tensor *x, struct galileo_tensor **out);
galileo_status galileo_fft_planned_into(struct galileo_queue *queue, const struct galileo_fft_plan *plan, const struct galileo_tensor *x, struct galileo_tensor *out);
galileo_status galileo_fft_shift(struct galileo_queue *queue, const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, int32_t is_inverse, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_fft_shift_into(struct galileo_queue *queue, const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, int32_t is_inverse, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_fft_frequencies(struct galileo_queue *queue, int64_t length, double spacing, int32_t is_real, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_fft_frequencies_into(struct galileo_queue *queue, int64_t length, double spacing, int32_t is_real, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_convolve(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_convolve_options *options, struct galileo_tensor **out);
galileo_status galileo_convolve_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_convolve_options *options, struct galileo_tensor *out);
galileo_status galileo_correlate(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_convolve_options *options, struct galileo_tensor **out);
galileo_status galileo_correlate_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_convolve_options *options, struct galileo_tensor *out);
galileo_status galileo_upfirdn(struct galileo_queue *queue, const struct galileo_tensor *taps, const struct galileo_tensor *x, int64_t up, int64_t down, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_upfirdn_into(struct galileo_queue *queue, const struct galileo_tensor *taps, const struct galileo_tensor *x, int64_t up, int64_t down, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_dct(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t kind, int32_t is_inverse, const struct galileo_fft_options *options, struct galileo_tensor **out);
galileo_status galileo_dct_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t kind, int32_t is_inverse, const struct galileo_fft_options *options, struct galileo_tensor *out);
galileo_status galileo_dst(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t kind, int32_t is_inverse, const struct galileo_fft_options *options, struct galileo_tensor **out);
galileo_status galileo_dst_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t kind, int32_t is_inverse, const struct galileo_fft_options *options, struct galileo_tensor *out);
galileo_status galileo_ldexp(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *exponent, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_ldexp_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *exponent, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_frexp(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_modf(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_spacing(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_spacing_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_bincount(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *weights, int64_t least, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_histogram(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *edges, const struct galileo_tensor *weights, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_histogram_nd(struct galileo_queue *queue, const struct galileo_tensor *points, size_t count, struct galileo_tensor *const *edges, const struct galileo_tensor *weights, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_histogram_edges(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t bins, size_t range_count, const double *range, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_where(struct galileo_queue *queue, const struct galileo_tensor *condition, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_where_into(struct galileo_queue *queue, const struct galileo_tensor *condition, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_masked_fill(struct galileo_queue *queue, const struct galileo_tensor *mask, struct galileo_scalar value, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_take(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *indices, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_take_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *indices, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_take_nd(struct galileo_queue *queue, const struct galileo_tensor *x, size_t count, struct galileo_tensor *const *indices, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_take_nd_into(struct galileo_queue *queue, const struct galileo_tensor *x, size_t count, struct galileo_tensor *const *indices, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_take_along_axis(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *indices, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_take_along_axis_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *indices, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_put(struct galileo_queue *queue, const struct galileo_tensor *indices, const struct galileo_tensor *values, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_put_nd(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *indices, const struct galileo_tensor *values, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_scatter(struct galileo_queue *queue, galileo_binary_op op, size_t count, struct galileo_tensor *const *indices, const struct galileo_tensor *values, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_nonzero(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_compress(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *mask, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_put_masked(struct galileo_queue *queue, const struct galileo_tensor *mask, const struct galileo_tensor *values, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_repeat_each(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *counts, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_tril(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t k, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_tril_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t k, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_triu(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t k, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_triu_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t k, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_concat(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *tensors, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_concat_into(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *tensors, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_stack(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *tensors, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_stack_into(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *tensors, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_roll(struct galileo_queue *queue, const struct galileo_tensor *x, size_t count, const int64_t *shifts, const int64_t *axes, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_roll_into(struct galileo_queue *queue, const struct galileo_tensor *x, size_t count, const int64_t *shifts, const int64_t *axes, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_pad(struct galileo_queue *queue, const struct galileo_tensor *x, const int64_t *before, const int64_t *after, galileo_pad_mode mode, struct galileo_scalar value, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_pad_into(struct galileo_queue *queue, const struct galileo_tensor *x, const int64_t *before, const int64_t *after, galileo_pad_mode mode, struct galileo_scalar value, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_pad_sides(struct galileo_queue *queue, const struct galileo_tensor *x, const int64_t *before, const int64_t *after, galileo_pad_mode mode, const struct galileo_scalar *values, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_pad_sides_into(struct galileo_queue *queue, const struct galileo_tensor *x, const int64_t *before, const int64_t *after, galileo_pad_mode mode, const struct galileo_scalar *values, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_repeat(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t times, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_repeat_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t times, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_tile(struct galileo_queue *queue, const struct galileo_tensor *x, size_t counts_count, const int64_t *counts, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_tile_into(struct galileo_queue *queue, const struct galileo_tensor *x, size_t counts_count, const int64_t *counts, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_cholesky(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_upper, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_cholesky_with_codes(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_upper, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_lu(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_solve(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_solve_with_codes(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_solve_triangular(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, int32_t is_lower, int32_t is_unit, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_inv(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_inv_with_codes(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_det(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_slogdet(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_qr(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_complete, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_qr_r(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_eigh(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_upper, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_eigh_with_codes(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_upper, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_eigvalsh(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_upper, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_svd(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_full, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_svd_with_codes(struct galileo_queue *queue, const struct galileo_tensor *x, int32_t is_full, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_svdvals(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_matrix_rank(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *tolerance, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_pinv(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *tolerance, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_lstsq(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_tensor *tolerance, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_cond(struct galileo_queue *queue, const struct galileo_tensor *x, galileo_matrix_norm_kind norm, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_einsum(struct galileo_queue *queue, const char *subscripts, size_t count, struct galileo_tensor *const *operands, const struct galileo_matmul_options *options, struct galileo_tensor **out);
galileo_status galileo_einsum_into(struct galileo_queue *queue, const char *subscripts, size_t count, struct galileo_tensor *const *operands, const struct galileo_matmul_options *options, struct galileo_tensor *out);
galileo_status galileo_tensor_einsum_view(const struct galileo_tensor *x, const char *subscripts, struct galileo_tensor **out);
galileo_status galileo_kron(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_kron_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_convolve1d(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, galileo_convolve_mode mode, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_convolve1d_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, galileo_convolve_mode mode, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_correlate1d(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, galileo_convolve_mode mode, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_correlate1d_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, galileo_convolve_mode mode, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_gradient(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *spacing, int64_t axis, int64_t edge_order, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_gradient_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *spacing, int64_t axis, int64_t edge_order, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_trapezoid(struct galileo_queue *queue, const struct galileo_tensor *y, const struct galileo_tensor *x, const struct galileo_tensor *dx, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_trapezoid_into(struct galileo_queue *queue, const struct galileo_tensor *y, const struct galileo_tensor *x, const struct galileo_tensor *dx, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_unwrap(struct galileo_queue *queue, const struct galileo_tensor *x, struct galileo_scalar period, double threshold, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_unwrap_into(struct galileo_queue *queue, const struct galileo_tensor *x, struct galileo_scalar period, double threshold, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_polyval(struct galileo_queue *queue, const struct galileo_tensor *coefficients, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_polyval_into(struct galileo_queue *queue, const struct galileo_tensor *coefficients, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_vander(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t columns, int32_t increasing, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_vander_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t columns, int32_t increasing, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_i0(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_i0_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_window_function(struct galileo_queue *queue, galileo_window_kind kind, int64_t length, double beta, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_window_function_into(struct galileo_queue *queue, galileo_window_kind kind, double beta, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_logspace(struct galileo_queue *queue, const struct galileo_tensor *start, const struct galileo_tensor *stop, int64_t count, int32_t endpoint, const struct galileo_tensor *base, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_logspace_into(struct galileo_queue *queue, const struct galileo_tensor *start, const struct galileo_tensor *stop, int32_t endpoint, const struct galileo_tensor *base, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_geomspace(struct galileo_queue *queue, const struct galileo_tensor *start, const struct galileo_tensor *stop, int64_t count, int32_t endpoint, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_geomspace_into(struct galileo_queue *queue, const struct galileo_tensor *start, const struct galileo_tensor *stop, int32_t endpoint, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_round_decimals(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t decimals, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_round_decimals_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t decimals, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_nan_to_num(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *nan, const struct galileo_tensor *high, const struct galileo_tensor *low, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_nan_to_num_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *nan, const struct galileo_tensor *high, const struct galileo_tensor *low, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_isclose(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_tensor *rtol, const struct galileo_tensor *atol, int32_t equal_nan, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_isclose_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_tensor *rtol, const struct galileo_tensor *atol, int32_t equal_nan, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_interp(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *xp, const struct galileo_tensor *fp, const struct galileo_tensor *left, const struct galileo_tensor *right, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_interp_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *xp, const struct galileo_tensor *fp, const struct galileo_tensor *left, const struct galileo_tensor *right, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_interp_periodic(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *xp, const struct galileo_tensor *fp, double period, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_matmul(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_matmul_options *options, struct galileo_tensor **out);
galileo_status galileo_matmul_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_matmul_options *options, struct galileo_tensor *out);
galileo_status galileo_vecdot(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, int64_t axis, const struct galileo_matmul_options *options, struct galileo_tensor **out);
galileo_status galileo_vecdot_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, int64_t axis, const struct galileo_matmul_options *options, struct galileo_tensor *out);
galileo_status galileo_tensordot(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, size_t axis_count, const int64_t *a_axes, const int64_t *b_axes, const struct galileo_matmul_options *options, struct galileo_tensor **out);
galileo_status galileo_tensordot_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, size_t axis_count, const int64_t *a_axes, const int64_t *b_axes, const struct galileo_matmul_options *options, struct galileo_tensor *out);
galileo_status galileo_trace(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t offset, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_trace_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t offset, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_outer(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_outer_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_cross(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_cross_into(struct galileo_queue *queue, const struct galileo_tensor *a, const struct galileo_tensor *b, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_matrix_power(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t power, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_matrix_power_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t power, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_matrix_norm(struct galileo_queue *queue, const struct galileo_tensor *x, galileo_matrix_norm_kind norm, int32_t keep_dims, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_matrix_norm_into(struct galileo_queue *queue, const struct galileo_tensor *x, galileo_matrix_norm_kind norm, int32_t keep_dims, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_random(struct galileo_queue *queue, struct galileo_generator *generator, galileo_distribution distribution, size_t count, struct galileo_tensor *const *parameters, size_t shape_count, const int64_t *shape, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_into(struct galileo_queue *queue, struct galileo_generator *generator, galileo_distribution distribution, size_t count, struct galileo_tensor *const *parameters, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_random_integers(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *low, const struct galileo_tensor *high, int32_t endpoint, size_t shape_count, const int64_t *shape, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_integers_into(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *low, const struct galileo_tensor *high, int32_t endpoint, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_random_dirichlet(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *alpha, size_t shape_count, const int64_t *shape, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_multinomial(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *n, const struct galileo_tensor *p, size_t shape_count, const int64_t *shape, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_multivariate_normal(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *mean, const struct galileo_tensor *cov, size_t shape_count, const int64_t *shape, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_permutation(struct galileo_queue *queue, struct galileo_generator *generator, int64_t count, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_shuffle(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *x, int64_t axis, int32_t separately, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_random_shuffle_into(struct galileo_queue *queue, struct galileo_generator *generator, const struct galileo_tensor *x, int64_t axis, int32_t separately, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_random_choice(struct galileo_queue *queue, struct galileo_generator *generator, int64_t count, int32_t replace, const struct galileo_tensor *p, size_t shape_count, const int64_t *shape, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_reduce(struct galileo_queue *queue, galileo_reduce_op op, const struct galileo_tensor *x, const struct galileo_reduce_options *options, struct galileo_tensor **out);
galileo_status galileo_reduce_into(struct galileo_queue *queue, galileo_reduce_op op, const struct galileo_tensor *x, const struct galileo_reduce_options *options, struct galileo_tensor *out);
galileo_status galileo_cumulative(struct galileo_queue *queue, galileo_cumulative_op op, const struct galileo_tensor *x, int64_t axis, const struct galileo_cumulative_options *options, struct galileo_tensor **out);
galileo_status galileo_cumulative_into(struct galileo_queue *queue, galileo_cumulative_op op, const struct galileo_tensor *x, int64_t axis, const struct galileo_cumulative_options *options, struct galileo_tensor *out);
galileo_status galileo_diff(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t order, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_diff_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t order, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_softmax(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_softmax_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_log_softmax(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_log_softmax_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_logsumexp(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_logsumexp_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_layer_norm(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *weight, const struct galileo_tensor *bias, double eps, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_layer_norm_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *weight, const struct galileo_tensor *bias, double eps, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_rms_norm(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *weight, double eps, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_rms_norm_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *weight, double eps, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_sort(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_sort_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_argsort(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_argsort_into(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_lexsort(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *keys, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_lexsort_into(struct galileo_queue *queue, size_t count, struct galileo_tensor *const *keys, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_top_k(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t k, int64_t axis, galileo_sort_order order, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_searchsorted(struct galileo_queue *queue, const struct galileo_tensor *sorted, const struct galileo_tensor *values, galileo_search_side side, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_searchsorted_into(struct galileo_queue *queue, const struct galileo_tensor *sorted, const struct galileo_tensor *values, galileo_search_side side, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_unique(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, int32_t equal_nan, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_unique_counts(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, int32_t equal_nan, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_unique_all(struct galileo_queue *queue, const struct galileo_tensor *x, int64_t axis, int32_t equal_nan, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_isin(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *members, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_isin_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *members, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_quantile(struct galileo_queue *queue, const struct galileo_tensor *x, size_t q_count, const double *q, size_t axes_count, const int64_t *axes, galileo_quantile_method method, int32_t skips_nan, galileo_dtype dtype, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_median(struct galileo_queue *queue, const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, int32_t skips_nan, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_median_into(struct galileo_queue *queue, const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, int32_t skips_nan, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_reduce_where(struct galileo_queue *queue, galileo_reduce_op op, const struct galileo_tensor *x, const struct galileo_tensor *mask, const struct galileo_reduce_options *options, struct galileo_tensor **out);
galileo_status galileo_reduce_where_into(struct galileo_queue *queue, galileo_reduce_op op, const struct galileo_tensor *x, const struct galileo_tensor *mask, const struct galileo_reduce_options *options, struct galileo_tensor *out);
galileo_status galileo_ptp(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_reduce_options *options, struct galileo_tensor **out);
galileo_status galileo_ptp_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_reduce_options *options, struct galileo_tensor *out);
galileo_status galileo_average(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_tensor *weights, const struct galileo_reduce_options *options, struct galileo_tensor **out);
galileo_status galileo_cov(struct galileo_queue *queue, const struct galileo_tensor *x, double correction, const struct galileo_tensor *frequencies, const struct galileo_tensor *weights, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_cov_into(struct galileo_queue *queue, const struct galileo_tensor *x, double correction, const struct galileo_tensor *frequencies, const struct galileo_tensor *weights, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_corrcoef(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor **out);
galileo_status galileo_corrcoef_into(struct galileo_queue *queue, const struct galileo_tensor *x, const struct galileo_elementwise_options *options, struct galileo_tensor *out);
galileo_status galileo_tensor_slice(const struct galileo_tensor *x, int64_t axis, int64_t start, int64_t stop, int64_t step, struct galileo_tensor **out);
galileo_status galileo_tensor_select(const struct galileo_tensor *x, int64_t axis, int64_t index, struct galileo_tensor **out);
galileo_status galileo_tensor_index(const struct galileo_tensor *x, size_t count, const struct galileo_subscript *subscripts, struct galileo_tensor **out);
galileo_status galileo_tensor_reshape(const struct galileo_tensor *x, size_t shape_count, const int64_t *shape, struct galileo_tensor **out);
galileo_status galileo_tensor_permute(const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, struct galileo_tensor **out);
galileo_status galileo_tensor_matrix_transpose(const struct galileo_tensor *x, struct galileo_tensor **out);
galileo_status galileo_tensor_swapaxes(const struct galileo_tensor *x, int64_t first, int64_t second, struct galileo_tensor **out);
galileo_status galileo_tensor_moveaxis(const struct galileo_tensor *x, size_t sources_count, const int64_t *sources, size_t destinations_count, const int64_t *destinations, struct galileo_tensor **out);
galileo_status galileo_tensor_expand_dims(const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, struct galileo_tensor **out);
galileo_status galileo_tensor_squeeze(const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, struct galileo_tensor **out);
galileo_status galileo_tensor_broadcast_to(const struct galileo_tensor *x, size_t shape_count, const int64_t *shape, struct galileo_tensor **out);
galileo_status galileo_tensor_sliding_window(const struct galileo_tensor *x, int64_t axis, int64_t size, int64_t step, struct galileo_tensor **out);
galileo_status galileo_tensor_flip(const struct galileo_tensor *x, size_t axes_count, const int64_t *axes, struct galileo_tensor **out);
galileo_status galileo_tensor_real(const struct galileo_tensor *x, struct galileo_tensor **out);
galileo_status galileo_tensor_imag(const struct galileo_tensor *x, struct galileo_tensor **out);
galileo_status galileo_tensor_reinterpret(const struct galileo_tensor *x, galileo_dtype dtype, struct galileo_tensor **out);
galileo_status galileo_tensor_diagonal(const struct galileo_tensor *x, int64_t offset, struct galileo_tensor **out);
galileo_status galileo_matmul_options_init(struct galileo_matmul_options *options, size_t size);
galileo_status galileo_meshgrid_options_init(struct galileo_meshgrid_options *options, size_t size);
galileo_status galileo_generator_spawn(struct galileo_generator *generator, struct galileo_generator *out);
galileo_status galileo_reduce_options_init(struct galileo_reduce_options *options, size_t size);
void galileo_dlpack_capsule_destructor(void *capsule);
galileo_status galileo_python_index(const struct galileo_tensor *x, void *key, struct galileo_tensor **view);
galileo_status galileo_python_assign(struct galileo_queue *queue, const struct galileo_tensor *x, void *key, const struct galileo_tensor *value);
void *galileo_python_describe(const struct galileo_tensor *x);
int32_t galileo_python_watch_signals(void *_unused);
void galileo_python_exit_on_interrupt(void);
galileo_status galileo_context_options_init(struct galileo_context_options *options, size_t size);
galileo_status galileo_context_new(const struct galileo_device *device, const struct galileo_context_options *options, struct galileo_context **out);
galileo_status galileo_context_get_device(const struct galileo_context *context, struct galileo_device **out);
galileo_status galileo_context_get_backend(const struct galileo_context *context, int32_t *out);
galileo_status galileo_context_get_default_float(const struct galileo_context *context, galileo_dtype *out);
galileo_status galileo_context_warm(const struct galileo_context *context, const char *selection);
galileo_status galileo_context_get_program_stats(const struct galileo_context *context, struct galileo_program_stats *out, size_t size);
galileo_status galileo_context_get_memory_stats(const struct galileo_context *context, struct galileo_memory_stats *out, size_t size);
galileo_status galileo_context_get_launch_stats(const struct galileo_context *context, struct galileo_launch_stats *out, size_t size);
galileo_status galileo_context_set_pool_limit(struct galileo_context *context, uint64_t bytes);
galileo_status galileo_context_trim(struct galileo_context *context);
struct galileo_context *galileo_context_retain(struct galileo_context *context);
void galileo_context_release(struct galileo_context *context);
galileo_status galileo_device_count(size_t *out);
galileo_status galileo_device_get(size_t index, struct galileo_device **out);
galileo_status galileo_device_choose(galileo_device_kind kind, struct galileo_device **out);
galileo_status galileo_device_named(const char *name, struct galileo_device **out);
galileo_status galileo_device_get_info(const struct galileo_device *device, struct galileo_device_info *out, size_t size);
struct galileo_device *galileo_device_retain(struct galileo_device *device);
void galileo_device_release(struct galileo_device *device);
galileo_status galileo_wait_options_init(struct galileo_wait_options *options, size_t size);
galileo_status galileo_event_get_status(const struct galileo_event *event, int32_t *out);
galileo_status galileo_event_is_done(const struct galileo_event *event, int32_t *out);
galileo_status galileo_event_wait(const struct galileo_event *event);
galileo_status galileo_event_wait_with(const struct galileo_event *event, const struct galileo_wait_options *options);
galileo_status galileo_event_get_device_time(const struct galileo_event *event, double *out);
galileo_status galileo_event_elapsed(const struct galileo_event *start, const struct galileo_event *end, double *out);
struct galileo_event *galileo_event_retain(struct galileo_event *event);
void galileo_event_release(struct galileo_event *event);
galileo_status galileo_context_adopt(struct _cl_context *context, struct _cl_device_id *device, struct _cl_command_queue *queue, const struct galileo_context_options *options, struct galileo_context **out);
galileo_status galileo_queue_adopt(struct galileo_context *context, struct _cl_command_queue *queue, struct galileo_queue **out);
galileo_status galileo_event_adopt(struct galileo_context *context, struct _cl_event *event, struct galileo_event **out);
galileo_status galileo_tensor_adopt(struct galileo_context *context, struct _cl_mem *buffer, galileo_dtype dtype, size_t ndim, const int64_t *shape, const int64_t *strides, int64_t offset, struct galileo_tensor **out);
galileo_status galileo_context_get_cl(const struct galileo_context *context, struct _cl_context **out);
galileo_status galileo_device_get_cl(const struct galileo_device *device, struct _cl_device_id **out);
galileo_status galileo_queue_get_cl(const struct galileo_queue *queue, struct _cl_command_queue **out);
galileo_status galileo_event_get_cl(const struct galileo_event *event, struct _cl_event **out);
galileo_status galileo_tensor_get_cl(const struct galileo_tensor *tensor, struct _cl_mem **out);
galileo_status galileo_tensor_new_sub_buffer(const struct galileo_tensor *tensor, struct _cl_mem **out);
galileo_status galileo_context_precompile(const struct galileo_context *context, const char *selection, galileo_progress_callback progress, void *user_data);
galileo_status galileo_queue_options_init(struct galileo_queue_options *options, size_t size);
galileo_status galileo_queue_new(struct galileo_context *context, const struct galileo_queue_options *options, struct galileo_queue **out);
galileo_status galileo_context_get_queue(const struct galileo_context *context, struct galileo_queue **out);
galileo_status galileo_queue_flush(struct galileo_queue *queue);
galileo_status galileo_queue_synchronize(struct galileo_queue *queue);
galileo_status galileo_queue_record(struct galileo_queue *queue, struct galileo_event **out);
galileo_status galileo_queue_wait_for(struct galileo_queue *queue, const struct galileo_event *event);
galileo_status galileo_queue_barrier(struct galileo_queue *queue, size_t count, struct galileo_event *const *events, struct galileo_event **out);
struct galileo_queue *galileo_queue_retain(struct galileo_queue *queue);
void galileo_queue_release(struct galileo_queue *queue);
const char *galileo_dtype_name(galileo_dtype dtype);
galileo_status galileo_dtype_size(galileo_dtype dtype, size_t *out);
galileo_status galileo_dtype_promote(galileo_dtype a, galileo_dtype b, galileo_dtype *out);
galileo_status galileo_dtype_promote_scalar(galileo_dtype dtype, struct galileo_scalar scalar, galileo_dtype default_float, galileo_dtype *out);
struct galileo_scalar galileo_scalar_bool(int32_t value);
struct galileo_scalar galileo_scalar_i64(int64_t value);
struct galileo_scalar galileo_scalar_u64(uint64_t value);
struct galileo_scalar galileo_scalar_f64(double value);
struct galileo_scalar galileo_scalar_complex(double re, double im);
#ifdef __cplusplus
}
#endif
#endif
