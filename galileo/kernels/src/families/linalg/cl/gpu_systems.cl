// Solves many small systems in local memory. Each work-item has one column of [A B].

#include "defaults.cl"
#include "tasks.cl"

// C becomes the solution of A X = B, or with IDENTITY the inverse of A.
kernel void linalg_solve(PARAMETERS) {
    local entry cells[SYSTEM_CELLS], multipliers[GPU_GROUP];
    TAKE(factoring, job);
    const int n = job->rows, pitch = n | 1, item = get_local_id(0);
    const int number = item / job->team, first = number * job->team, column = item - first;
    const long task = get_group_id(0) * job->tasks_per_group + number;
    const bool is_active = number < job->tasks_per_group && task < job->matrices;
    local entry *const matrix = cells + first * pitch, *const own = cells + item * pitch;

    if (is_active && column >= n && job->flags & IDENTITY) {
        for (int i = 0; i < n; i++) own[i] = from_real(i == column - n);
    } else if (is_active) {
        const line x = column < n ? down_from(MATRIX(a_base, 0), 0, column)
                                  : down_from(MATRIX(b_base, 1), 0, column - n);
        _Pragma("unroll 4") for (int i = 0; i < n; i++) own[i] = NTH(x, i);
    }

    int failed = 0;
    ROLLED for (int k = 0; k < n; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        // The pivot's column stays unswapped, since all the others read it.
        local const entry *const leading = matrix + k * pitch;
        entry pivot = from_real(0), top = pivot;
        if (is_active && column >= k) {
            int row = k;
            pivot = leading[k];
            for (int i = k + 1; i < n; i++) {
                const entry x = leading[i];
                if (rough_size(x) > rough_size(pivot)) pivot = x, row = i;
            }
            if (!failed && largest_part(pivot) == 0) failed = k + 1;
            if (column > k) {
                top = own[row];
                own[row] = own[k];
            }
            if (column > k && column < n) {
                multipliers[item] = quotient(leading[column == row ? k : column], pivot);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_active && column >= k) own[k] = column == k ? pivot : top;
        if (is_active && column > k) {
            for (int i = k + 1; i < n; i++) own[i] = less_product(own[i], multipliers[first + i], top);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (!is_active || column < n) return;
    if (column == n) codes[task] = failed;
    const line solution = down_from(MATRIX(c_base, 2), 0, column - n);
    ROLLED for (int k = n - 1; k >= 0; k--) {
        local const entry *const upper = matrix + k * pitch;
        const entry x = quotient(own[k], upper[k]);
        NTH(solution, k) = x;
        for (int i = 0; i < k; i++) own[i] = less_product(own[i], upper[i], x);
    }
}
