// The GPU skeletons of an elementwise op. Each work-item takes one packet, and neighbours take
// neighbouring packets, so that contiguous operands move in coalesced 16-byte accesses.
//
// The instance defines NAME, ARITY, RESULT_PARTS and EXPRESSION, a formula in `a` and `b`.

// Any layout.
kernel GROUP_OF(GROUP) void NAME(OPERAND_POINTERS, walk w) {
    ulong packet = get_global_id(0);
    if (packet >= (ulong)w.packets) return;
    ulong row = w.ndim > 1 ? packet / (ulong)w.packets_per_row : 0;
    long column = (packet - row * w.packets_per_row) * LANES;
    int count = (int)min(w.dim[0].size - column, (long)LANES);
    long at[OPERANDS];
    locate(&w, row, column, at);

    value a = load_input(w.in, 1, a_base, at[1], w.dim[0].stride[1], count);
#if ARITY == 2
    value b = load_input(w.in, 2, b_base, at[2], w.dim[0].stride[2], count);
#endif
    store_result(out, at[0], w.dim[0].stride[0], count, EXPRESSION);
}

// Every operand is contiguous or a scalar.
kernel GROUP_OF(GROUP) void PASTE(NAME, _flat)(OPERAND_POINTERS, inputs in, long elements) {
    long index = get_global_id(0) * LANES;
    if (index >= elements) return;
    int count = (int)min(elements - index, (long)LANES);

    value a = load_input(in, 1, a_base, in.offset[1] + index, 1, count);
#if ARITY == 2
    value b = load_input(in, 2, b_base, in.offset[2] + index, 1, count);
#endif
    store_result(out, in.offset[0] + index, 1, count, EXPRESSION);
}
