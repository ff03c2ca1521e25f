// The parameters of an FFT program, with the values that an editor sees.

#pragma once
#include "defaults/complex.cl"

// A GPU's work-item has one line at a time.
#ifndef IS_CPU
#define LANES 1
#endif

#define NAME fft
#define LINE_DIMS 8
#define MAX_PASSES 7
#define REGISTERS 64
#define IS_UNFOLD 1  // which kernel of pointwise.cl

// A butterfly: the parts of exp(-2 pi i k / RADIX) for each k, and two radices whose product is
// RADIX. LEFT is 1 for a prime. If they ARE_COPRIME, reordering replaces the twiddles.
#define RADIX 4
#define ROOTS 1, 0, 0, -1, -1, 0, 0, 1
#define LEFT 2
#define RIGHT 2
#define ARE_COPRIME 0

// A scheduled transform: the radices that it has passes for, and the size of a local array, if the
// kernel needs more than an argument can pass.
#define FOR_EACH_RADIX(each)
#define FIXED_CELLS 0

// A transform of one length. Each line belongs to a team of work-items.
#define POINTS 16
#define TEAM 4
#define LINES 64             // in a group
#define POINTS_PER_THREAD 4  // at most
#define PITCH 17             // the cells of a line
#define IS_SPLIT 0           // whether a cell is one part rather than a whole point
#define FIRST_RADIX 4
#define LAST_RADIX 4
#define PASSES (void)0  // the calls of its passes

// One of these is 1.
#define IS_ROWS 1          // the points of a line lie side by side
#define IS_COLUMNS 0       // lines lie side by side
#define IS_TRANSPOSING 0   // from columns to rows
#define IS_REAL_FORWARD 0  // rows, whose results are unfolded into bins
#define IS_REAL_INVERSE 0  // rows of bins, which are folded first
#define IS_CHIRP 0         // Bluestein's algorithm: two transforms with a filter between them
#define IS_COSINE 0        // rows of quads

// One of its passes. NEXT_RADIX is 0 for the last. To avoid bank conflicts, PAD cells are left out
// after every PERIOD on the way to the next pass.
#define PASS pass_0
#define SPAN 1
#define NEXT_RADIX 4
#define PERIOD 16
#define PAD 1

// A program instantiates each butterfly before its first use.
#include "prelude.cl"
INLINE void dft_2(pair *v);
INLINE void dft_4(pair *v);
