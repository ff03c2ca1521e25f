// galileo compile --types f16,bf16,f32,f64,complex32,complex64,i8,u64

// y = a * x + y, for any strides.
kernel void axpy(T a, GALILEO_VIEW(const T, x), GALILEO_VIEW(T, y)) {
    const size_t i = get_global_id(0);
    const galileo_value scaled =
        galileo_multiply(galileo_widen(a), galileo_widen(GALILEO_AT(x, i)));
    GALILEO_AT(y, i) = galileo_narrow(galileo_add(scaled, galileo_widen(GALILEO_AT(y, i))));
}

#if !GALILEO_IS_INTEGER
static galileo_value element(GALILEO_VIEW(const T, x), long row, long column) {
    return galileo_widen(GALILEO_AT2(x, row, column));
}

kernel void transposed_exp(GALILEO_VIEW(const T, x), global T *y) {
    // These are the names of the prelude's own functions and types, and free for users.
    const long lanes = get_global_id(0), value = get_global_id(1);
    const galileo_value pair = galileo_exp(element(GALILEO_PASS(x), lanes, value));
    y[value * GALILEO_SIZE(x, 0) + lanes] = galileo_narrow(pair);
}
#endif
