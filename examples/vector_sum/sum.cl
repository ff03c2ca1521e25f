// galileo compile --types f32,i32

kernel void add(global const T *a, global const T *b, global T *sum) {
    const size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
