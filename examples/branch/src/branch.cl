// Mirrors `Settings` in main.rs.
typedef struct {
    float threshold;
    uint count;
} settings;

kernel void branch(global const float *x, global float *y, settings given) {
    const size_t i = get_global_id(0);
    if (i < given.count) y[i] = x[i] < given.threshold ? x[i] * x[i] : sqrt(x[i]);
}
