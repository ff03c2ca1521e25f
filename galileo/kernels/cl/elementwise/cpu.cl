// The CPU skeleton of an elementwise op, for every layout. Each work-item takes a run of packets
// and goes through it row by row.
//
// The instance defines NAME, ARITY, RESULT_PARTS and EXPRESSION, a formula in `a` and `b`.

kernel GROUP_OF(1) void NAME(OPERAND_POINTERS, walk w) {
    const long out_stride = w.dim[0].stride[0];
    const long a_stride = w.dim[0].stride[1], b_stride = w.dim[0].stride[2];
    const inputs in = w.in;

    long first = get_group_id(0) * w.packets_per_item;
    long packets = min(w.packets_per_item, w.packets - first);
    long row = first / w.packets_per_row;
    long packet = first - row * w.packets_per_row;
    for (; packets > 0; row++, packet = 0) {
        long at[OPERANDS];
        locate(&w, row, packet * LANES, at);
        long here = min(packets, w.packets_per_row - packet);
        packets -= here;

        long elements = min(here * LANES, w.dim[0].size - packet * LANES);
        for (; elements > 0; elements -= LANES) {
            int count = elements < LANES ? (int)elements : LANES;
            value a = load_input(in, 1, a_base, at[1], a_stride, count);
#if ARITY == 2
            value b = load_input(in, 2, b_base, at[2], b_stride, count);
#endif
            store_result(out, at[0], out_stride, count, EXPRESSION);
            at[0] += LANES * out_stride;
            at[1] += LANES * a_stride;
            at[2] += LANES * b_stride;
        }
    }
}
