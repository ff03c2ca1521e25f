// As epilogue.cl, in straight-line code for the usual tile: whole, aligned, and not reading C. At
// the speed of wgmma, the general form's branches cost as much as the arithmetic of a short K.

#pragma once
#include "epilogue.cl"

INLINE bool has_fast_epilogue(const product *p, task t) {
    const int chunk_elements = has_narrow_c(p) ? 16 / BYTES : CHUNK;
    return !p->reads_c && t.columns == TILE_N && p->c.column_stride == 1 &&
           ((t.c | p->c.row_stride) & chunk_elements - 1) == 0 && (BYTES > 1 || p->is_wide);
}

// Writes 16 rows from `row` on. `bytes` is the size of C's elements: 2 or 4.
INLINE void fast_epilogue(const product *p, task t, global void *c, local chunk *patch, int row,
                          const PART *sums, const int bytes) {
    const int lane = get_local_id(0) % 32, pitch = bytes == 2 ? PATCH_PITCH - 1 : PATCH_PITCH;
    const long step = 4 * p->c.row_stride * bytes;
    global char *to = (global char *)c + (t.c + (row + lane / 8) * p->c.row_stride) * bytes;
    UNROLL for (int column = 0; column < TILE_N; column += 128 / bytes) {
        sync_warp();
        UNROLL for (int i = 0; i < 64 / bytes; i += 2) {
            const PART x = times_number(sums[column / 2 + i], p->alpha);
            const PART y = times_number(sums[column / 2 + i + 1], p->alpha);
            local chunk *line = patch + (lane / 4 + (i & 2) * 4) * pitch;
            if (bytes == 2) {
                ((local ushort2 *)line)[i / 4 * 4 + lane % 4] = (ushort2)(narrow(x), narrow(y));
            } else {
                ((local uint2 *)line)[i / 4 * 4 + lane % 4] = (uint2)(as_uint(x), as_uint(y));
            }
        }
        sync_warp();
        UNROLL for (int i = 0; i < 4; i++) {
            const uint4 bits = patch[(lane / 8 + 4 * i) * pitch + lane % 8].bits;
            if (row + lane / 8 + 4 * i < t.rows) {
                ((global uint4 *)(to + i * step + column * bytes))[lane % 8] = bits;
            }
        }
    }
}
