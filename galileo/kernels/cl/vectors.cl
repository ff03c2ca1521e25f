// Loads and stores of whole vectors.

#pragma once
#include "prelude.cl"

// A GPU moves a vector in one instruction only when it is aligned; a CPU does not mind.
#if IS_CPU
#define IS_VECTOR_ADDRESS(P, p) 1
#define LOAD_VECTOR(P, p) LOAD_RUN(global, P, LANES, p)
#define STORE_VECTOR(P, p, v) STORE_RUN(global, P, LANES, p, v)
#else
#define IS_VECTOR_ADDRESS(P, p) ((size_t)(p) % sizeof(VECTOR(P)) == 0)
#define LOAD_VECTOR(P, p) (*(global const VECTOR(P) *)(p))
#define STORE_VECTOR(P, p, v) (*(global VECTOR(P) *)(p) = (v))
#endif

// In a file that is included for each WIDTH, SIZED(fetch) is fetch_4 when that is 4.
#define SIZED(name) PASTE(name##_, WIDTH)

#define INTERLEAVE(to, first, second) ((to).even = (first), (to).odd = (second))

// A program that seldom gathers builds faster with ROLLED here.
#ifndef LANE_LOOP
#define LANE_LOOP UNROLL
#endif
