// The argument that every kernel of the family takes.

#pragma once

// Mirrors `flags` in mod.rs.
#define LOWER 1
#define UNIT 2
#define CONJUGATED 4
#define WHOLE 8
#define HERMITIAN 16
#define IDENTITY 32

// Mirrors `Factoring` in mod.rs. The arrays are for the matrices A, B and C.
typedef struct {
    long first[3], matrix_stride[3], row_stride[3], column_stride[3];
    long matrices, pieces, tasks_per_group;
    long pivot_count;   // of each whole matrix
    int rows, columns;  // of A
    int others;         // the columns of the second matrix that a kernel works on, or 0
    int piece_size;
    int offset;  // where A starts on the diagonal of its whole matrix
    int flags, team, unused;
} factoring;
