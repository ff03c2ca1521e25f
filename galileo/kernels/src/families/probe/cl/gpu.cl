// The probes of a driver: see mod.rs.

#pragma once
#include "defaults.cl"
#include "teams.cl"

// Mirrors `Question` in mod.rs.
typedef struct {
    ulong words[32];
} question;

kernel GROUP_OF(GROUP) void known_answer(global ulong *out, GIVEN(question, asked)) {
    TAKE(question, asked);
    local ulong words[GROUP];
    local float cells[GROUP];
    const uint item = get_local_id(0), group = get_group_id(0), number = group * GROUP + item;
    words[item] = asked->words[(item + 7 * group) % 32];
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong word = words[GROUP - 1 - item] * number;
    out[number] = word ^ as_uint(from_partner(item * 0.75f + 1.0f, 1, cells));
}

#define HELD 24

kernel void many_registers(global float4 *x, int turns) {
    float4 held[HELD];
    x += get_global_id(0) * HELD;
    UNROLL for (int i = 0; i < HELD; i++) held[i] = x[i];
    ROLLED for (; turns > 0; turns--) {
        UNROLL for (int i = 0; i < HELD; i++) held[i] *= held[(i + 1) % HELD].yzwx;
    }
    UNROLL for (int i = 0; i < HELD; i++) x[i] = held[i];
}
