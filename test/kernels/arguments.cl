// galileo compile --group 8
// One kernel for each sort of argument.

typedef struct {
    char tag;
    long big;
    float weights[3];
    short last;
} record;

kernel void scalars(global long *whole, global float *parts, char a, uchar b, short c, ushort d,
                    int e, uint f, long g, ulong h, float i, galileo_complex64 j, galileo_f16 k) {
    const long all[] = {a, b, c, d, e, f, g, h, k.bits};
    for (int n = 0; n < 9; n++) whole[n] = all[n];
    vstore3((float3)(i, j.re, j.im), 0, parts);
}

kernel void vectors(global float4 *out, uchar2 a, float4 b, int3 c, long16 d) {
    out[0] = (float4)(a.x, a.y, d.s0, d.sf);
    out[1] = b;
    out[2] = (float4)(c.x, c.y, c.z, 0);
}

kernel void structs(global record *out, char before, record given) {
    record copy = given;
    copy.tag += before;
    copy.big += get_global_id(0);
    out[get_global_id(0)] = copy;
}

kernel void reverse_groups(global const int *x, global int *y, local int *cells) {
    const size_t own = get_local_id(0);
    cells[own] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = cells[get_local_size(0) - 1 - own];
}

kernel void look_up(constant float *table, global const uchar *keys, global float *out) {
    out[get_global_id(0)] = table[keys[get_global_id(0)]];
}

kernel void widen(global const half *x, global float *y) {
    y[get_global_id(0)] = vload_half(get_global_id(0), x);
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(global int *out) {
    local int cells[8];
    cells[get_local_id(1) * 4 + get_local_id(0)] = get_local_size(0) * 10 + get_local_size(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = cells[7];
}

kernel void spin(global uint *state, uint rounds) {
    uint x = state[0];
    for (uint i = 0; i < rounds; i++) x = (x ^ x >> 13) * 1664525 + 1013904223;
    state[0] = x;
}

// The driver and the compiler must agree on the place and size of each.
#define ALL_WIDTHS(type)                                                                           \
    kernel void vectors_of_##type(global float *out, type##2 a, type##3 b, type##4 c, type##8 d,   \
                                  type##16 e) {                                                    \
        vstore2(convert_float2(a), 0, out);                                                        \
        vstore3(convert_float3(b), 0, out + 2);                                                    \
        vstore4(convert_float4(c), 0, out + 5);                                                    \
        vstore8(convert_float8(d), 0, out + 9);                                                    \
        vstore16(convert_float16(e), 0, out + 17);                                                 \
    }

ALL_WIDTHS(char)
ALL_WIDTHS(short)
ALL_WIDTHS(long)
ALL_WIDTHS(float)
