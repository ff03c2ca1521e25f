// For PoCL, when it runs a GPU's kernels on a CPU.

#pragma once

// It copies the code between barriers several times, and with every function inlined takes minutes
// for a long program. It miscompiles some others unless their functions are inlined.
#if defined(IS_LONG) && (defined(__x86_64__) || defined(__aarch64__))
#define INLINE static __attribute__((noinline))
#endif
