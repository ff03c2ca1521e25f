// Solves many small systems, with one in each lane of a vector.

#include "job.cl"
#include "vectors.cl"

// Entry `at` of each lane's [A B], which is column-major in the group's scratch memory.
#define CELL(at) (cells + (at) * (PARTS * LANES))

#if PARTS == 2
INLINE value get(global const PART *p) { return make_pair(LOAD_VECTOR(PART, p), LOAD_VECTOR(PART, p + LANES)); }

INLINE void set(global PART *p, value x) {
    STORE_VECTOR(PART, p, x.re);
    STORE_VECTOR(PART, p + LANES, x.im);
}

INLINE value chosen(mask m, value a, value b) { return make_pair(m ? a.re : b.re, m ? a.im : b.im); }
INLINE lanes rough_size(value x) { return fabs(x.re) + fabs(x.im); }

INLINE value less_product(value c, value a, value b) {
    return make_pair(c.re - a.re * b.re + a.im * b.im, c.im - a.re * b.im - a.im * b.re);
}

INLINE value quotient(value a, value b) {
    const lanes scale = fabs(b.re) > fabs(b.im) ? fabs(b.re) : fabs(b.im);
    b = make_pair(b.re / scale, -b.im / scale);
    a = pair_multiply(make_pair(a.re / scale, a.im / scale), b);
    const lanes size = b.re * b.re + b.im * b.im;
    return make_pair(a.re / size, a.im / size);
}
#else
INLINE value get(global const PART *p) { return LOAD_VECTOR(PART, p); }
INLINE void set(global PART *p, value x) { STORE_VECTOR(PART, p, x); }
INLINE value chosen(mask m, value a, value b) { return m ? a : b; }
INLINE lanes rough_size(value x) { return fabs(x); }
INLINE value less_product(value c, value a, value b) { return c - a * b; }
INLINE value quotient(value a, value b) { return a / b; }
#endif

// Copies the matrices of `operand` from `first` on to the lanes, or back. Spare lanes repeat the last.
INLINE void move_matrices(const factoring *job, const int operand, global PART *base, long first,
                          int columns, global PART *cells, const bool is_load) {
    global PART *starts[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        const long matrix = min(first + lane, job->matrices - 1);
        starts[lane] = base + (job->first[operand] + matrix * job->matrix_stride[operand]) * PARTS;
    }
    ROLLED for (int i = 0; i < job->rows; i++) {
        ROLLED for (int j = 0; j < columns; j++) {
            const long at = (i * job->row_stride[operand] + j * job->column_stride[operand]) * PARTS;
            global PART *cell = CELL(j * job->rows + i);
            UNROLL for (int e = 0; e < PARTS * LANES; e++) {
                if (is_load) cell[e] = starts[e % LANES][at + e / LANES];
                else starts[e % LANES][at + e / LANES] = cell[e];
            }
        }
    }
}

// Gives each lane's code.
INLINE mask eliminate(global PART *cells, int n, int columns) {
    mask failed = 0;
    ROLLED for (int k = 0; k < n; k++) {
        const value corner = get(CELL(k * n + k));
        value pivot = corner;
        mask row = k;
        ROLLED for (int i = k + 1; i < n; i++) {
            const value x = get(CELL(k * n + i));
            const mask is_better = rough_size(x) > rough_size(pivot);
            pivot = chosen(is_better, x, pivot), row = is_better ? (mask)i : row;
        }
        failed = (failed == 0) & (rough_size(pivot) == 0) ? (mask)(k + 1) : failed;
        set(CELL(k * n + k), pivot);
        ROLLED for (int i = k + 1; i < n; i++) {
            set(CELL(k * n + i), quotient(chosen(row == i, corner, get(CELL(k * n + i))), pivot));
        }
        ROLLED for (int j = k + 1; j < columns; j++) {
            const value old = get(CELL(j * n + k));
            value top = old;
            ROLLED for (int i = k + 1; i < n; i++) top = chosen(row == i, get(CELL(j * n + i)), top);
            set(CELL(j * n + k), top);
            ROLLED for (int i = k + 1; i < n; i++) {
                const value x = chosen(row == i, old, get(CELL(j * n + i)));
                set(CELL(j * n + i), less_product(x, get(CELL(k * n + i)), top));
            }
        }
    }
    return failed;
}

// C becomes the solution of A X = B, or with IDENTITY the inverse of A. A task is LANES matrices.
kernel GROUP_OF(1) void linalg_solve(global PART *a_base, global PART *b_base, global PART *c_base,
                                     global PART *values, global PART *scratch, global long *pivots,
                                     global int *codes, factoring job) {
    const int n = job.rows, columns = n + job.others;
    global PART *const cells = scratch + get_group_id(0) * (n * columns * PARTS * LANES);
    const long start = get_group_id(0) * job.tasks_per_group * LANES;
    const long end = min(start + job.tasks_per_group * LANES, job.matrices);
    ROLLED for (long first = start; first < end; first += LANES) {
        move_matrices(&job, 0, a_base, first, n, cells, true);
        if (job.flags & IDENTITY) {
            const PART zero[2] = {0, 0}, one[2] = {1, 0};
            ROLLED for (int at = n * n; at < n * columns; at++) set(CELL(at), splat(zero));
            ROLLED for (int i = 0; i < n; i++) set(CELL((n + i) * n + i), splat(one));
        } else {
            move_matrices(&job, 1, b_base, first, job.others, CELL(n * n), true);
        }

        MASK_PART failed[LANES];
        STORE_RUN(private, MASK_PART, LANES, failed, eliminate(cells, n, columns));
        ROLLED for (int lane = 0; lane < LANES && first + lane < end; lane++) {
            codes[first + lane] = (int)failed[lane];
        }

        ROLLED for (int k = n - 1; k >= 0; k--) {
            ROLLED for (int j = n; j < columns; j++) {
                const value x = quotient(get(CELL(j * n + k)), get(CELL(k * n + k)));
                set(CELL(j * n + k), x);
                ROLLED for (int i = 0; i < k; i++) {
                    set(CELL(j * n + i), less_product(get(CELL(j * n + i)), get(CELL(k * n + i)), x));
                }
            }
        }
        move_matrices(&job, 2, c_base, first, job.others, CELL(n * n), false);
    }
}
