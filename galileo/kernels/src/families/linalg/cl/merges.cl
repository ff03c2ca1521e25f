// Cuppen's divide and conquer for a real symmetric tridiagonal matrix whose largest entry is 1.
//
// A merge joins the spectra of two halves. In the basis of their vectors the whole is D + rho z z^T.
// It takes the four kernels in turn. A has `rows` rows, B is rho, and C has the vectors below.

#include "updates.cl"

#define WORK(vector, i) work.at[(vector) * work.column_stride + (i)]

// For each place, in the order of the halves' values. See `MERGE_VECTORS` in mod.rs.
#define VALUE(i) WORK(0, i)
#define WEIGHT(i) WORK(1, i)
#define ROW(i) WORK(2, i)      // its vector's number
#define COSINE(i) WORK(3, i)   // of its rotation with the last place before it that has one, or NONE
#define SINE(i) WORK(4, i)
#define NUMBER(i) WORK(5, i)   // that of its pole, or NONE if it has deflated
#define RESULT(i) WORK(6, i)   // its eigenvalue

// For each pole. Its root is ORIGIN + SHIFT, where ORIGIN is the nearest pole.
#define POLE(k) WORK(7, k)
#define POLE_WEIGHT(k) WORK(8, k)
#define PLACE(k) WORK(9, k)
#define ORIGIN(k) WORK(10, k)
#define SHIFT(k) WORK(11, k)

#define SOURCE(j) WORK(12, j)  // the place of eigenvalue j
#define POLE_COUNT WORK(13, 0)
#define NONE (-2)

#define TOLERANCE (2 * EPSILON)

// A root takes about five.
#define MOST_ITERATIONS 128

// Sorts the values, and keeps as poles those whose weights count and that are apart. A has the
// vectors of the first half above those of the second.
ROUTINE(linalg_deflate) {
    const view q = MATRIX(a_base, 0), work = MATRIX(c_base, 2);
    const int side = job->rows / 2;
    global const PART *given = values + task * job->rows;
    EACH(i, job->rows) {
        const bool is_second = i >= side;
        global const PART *other = given + (is_second ? 0 : side);
        int low = 0;
        ROLLED for (int high = side; low < high;) {
            const int middle = (low + high) / 2;
            const bool is_before = is_second ? other[middle] <= given[i] : other[middle] < given[i];
            low = is_before ? middle + 1 : low, high = is_before ? high : middle;
        }
        const int column = is_second ? i - side : i, place = column + low;
        VALUE(place) = given[i];
        WEIGHT(place) = AT(q, side - 1 + is_second, column);
        ROW(place) = i;
        COSINE(place) = NUMBER(place) = NONE;
    }
    meet(me);
    if (me.rank == 0) {
        const PART rho = *MATRIX(b_base, 1).at;
        int count = 0, last = 0;
        PART pole = 0, weight = 0;
        ROLLED for (int i = 0; i < job->rows; i++) {
            PART d = VALUE(i), z = WEIGHT(i), c = 1, s = 0;
            if (rho * fabs(z) <= TOLERANCE) continue;
            const PART gap = d - pole, squares = z * z + weight * weight;
            if (count > 0 && gap * fabs(z * weight) <= TOLERANCE * squares) {
                // A rotation gives this place the last pole's weight too, and that one deflates.
                const PART length = sqrt(squares);
                c = z / length, s = weight / length, z = length;
                VALUE(last) = pole + s * s * gap;
                VALUE(i) = d = greater(d - s * s * gap, pole);
                NUMBER(last) = NONE;
                count--;
            }
            COSINE(i) = c, SINE(i) = s, NUMBER(i) = count;
            POLE(count) = pole = d, POLE_WEIGHT(count) = weight = z, PLACE(count) = last = i;
            count++;
        }
        POLE_COUNT = count;
    }
    meet(me);
    EACH(i, job->rows) RESULT(i) = VALUE(i);
}

// In the other kernels a work-item has each task, and neighbours have the same matrix.
#undef MATRIX_NUMBER
#define MATRIX_NUMBER (task / job->pieces)
#define OWN_PIECE ((int)(task % job->pieces))

// Some terms z^2 / (pole - x) of the secular function. They have the same value and slope as
// `weight / distance` plus a constant, where `distance` is that from x to their nearest pole.
typedef struct {
    PART sum, weight;
} terms;

INLINE terms terms_of(view work, int first, int end, PART origin, PART x, PART distance) {
    PART sum = 0, weight = 0;
    VECTORIZED for (int k = first; k < end; k++) {
        const PART z = POLE_WEIGHT(k), ratio = z / (POLE(k) - origin - x), near = ratio * distance;
        sum += z * ratio;
        weight += near * near;
    }
    return (terms){sum, weight};
}

// Finds the root of 1 / rho + the sum of those terms that follows each pole. A step goes to the root
// of a function with two poles, unless that lies outside the bounds so far.
LONE_ROUTINE(linalg_roots) {
    const view work = MATRIX(c_base, 2);
    const int k = OWN_PIECE, count = (int)POLE_COUNT;
    if (k < count) {
        const PART rho = *MATRIX(b_base, 1).at;
        const bool is_last = k == count - 1;
        const int cut = is_last ? k : k + 1;
        const PART left_pole = POLE(max(cut - 1, 0)), right_pole = POLE(cut);
        // The squares of the weights add up to 2 at most.
        PART origin = POLE(k), low = 0, high = is_last ? 4 * rho : right_pole - origin, x = high / 2;
        bool is_from_right = is_last;
        ROLLED for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
            const PART to_left = left_pole - origin - x, to_right = right_pole - origin - x;
            const terms left = terms_of(work, 0, cut, origin, x, to_left);
            const terms right = terms_of(work, cut, count, origin, x, to_right);
            const PART f = 1 / rho + left.sum + right.sum;
            if (iteration == 0 && !is_last && f < 0) {
                origin = right_pole, is_from_right = true, x = -x, high = 0;
            }
            if (f < 0) low = x;
            else high = x;

            const PART near = is_from_right ? right.weight : left.weight;
            const PART gap = (is_from_right ? left_pole : right_pole) - origin;
            const PART c = f - left.weight / to_left - right.weight / to_right;
            const PART a = c * gap + left.weight + right.weight;
            const PART root = sqrt(fabs(a * a - 4 * c * near * gap)) * (is_last ? -1 : 1);
            const PART next = a * root > 0 ? 2 * near * gap / (a + root) : (a - root) / (2 * c);

            const bool is_inside = low < next && next < high;
            const PART noise = 4 * EPSILON * (1 / rho + fabs(left.sum) + fabs(right.sum));
            const bool is_done = fabs(f) <= noise || fabs(next - x) <= EPSILON * fabs(x) ||
                                 high - low <= 2 * EPSILON * fabs(x);
            x = is_inside ? next : is_done ? x : (low + high) / 2;
            if (is_done) break;
        }
        ORIGIN(k) = origin, SHIFT(k) = x, RESULT((int)PLACE(k)) = origin + x;
    }
}

// Sorts the eigenvalues. It also finds the weights for which the roots are exact, as Gu and Eisenstat
// do, since only those give orthogonal vectors.
LONE_ROUTINE(linalg_weights) {
    const view work = MATRIX(c_base, 2);
    const int own = OWN_PIECE, count = (int)POLE_COUNT;
    const PART result = RESULT(own);
    int rank = 0;
    VECTORIZED for (int i = 0; i < job->rows; i++) {
        rank += (RESULT(i) < result) | ((RESULT(i) == result) & (i < own));
    }
    values[task - own + rank] = result;
    SOURCE(rank) = own;
    if (own < count) {
        const PART pole = POLE(own);
        PART before = 1, after = 1;
        VECTORIZED for (int k = 0; k < own; k++) before *= (ORIGIN(k) - pole + SHIFT(k)) / (POLE(k) - pole);
        VECTORIZED for (int k = own + 1; k < count; k++) {
            after *= (ORIGIN(k) - pole + SHIFT(k)) / (POLE(k) - pole);
        }
        const PART size = sqrt(before * after) * sqrt(ORIGIN(own) - pole + SHIFT(own));
        POLE_WEIGHT(own) = WEIGHT((int)PLACE(own)) = copysign(size, POLE_WEIGHT(own));
    }
}

// Writes the eigenvectors to A, in the basis of the halves' vectors.
LONE_ROUTINE(linalg_merged_vectors) {
    const view work = MATRIX(c_base, 2);
    const line out = down_from(MATRIX(a_base, 0), 0, OWN_PIECE);
    const int place = (int)SOURCE(OWN_PIECE), number = (int)NUMBER(place);
    const bool is_root = number != NONE;
    const PART origin = is_root ? ORIGIN(number) : 0, shift = is_root ? SHIFT(number) : 0;
    const PART scale = 1 / sqrt(terms_of(work, 0, is_root ? (int)POLE_COUNT : 0, origin, shift, 1).weight);

    // The rotations are undone from the last. The entry of `row` waits for the place before it.
    PART waiting = 0, c = 1, s = 0;
    int row = NONE;
    ROLLED for (int i = job->rows - 1; i >= 0; i--) {
        PART x = !is_root && i == place;
        if (is_root && NUMBER(i) != NONE) x = WEIGHT(i) / (VALUE(i) - origin - shift) * scale;
        if (COSINE(i) == NONE) {
            NTH(out, (int)ROW(i)) = x;
            continue;
        }
        if (row != NONE) NTH(out, row) = c * waiting - s * x;
        waiting = c * x + s * waiting;
        c = COSINE(i), s = SINE(i), row = (int)ROW(i);
    }
    if (row != NONE) NTH(out, row) = waiting;
}
