// galileo compile --group 2x3,2x1x2

// Each work-item stores, for each dimension, all that it is told.
kernel void report(global long *out) {
    size_t place = 0;
    for (int d = 2; d >= 0; d--) {
        place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    }
    for (uint d = 0; d < 3; d++) {
        const long8 facts = {get_global_id(d), get_global_offset(d), get_global_size(d),
                             get_group_id(d),  get_num_groups(d),    get_local_id(d),
                             get_local_size(d), get_work_dim()};
        vstore8(facts, 3 * place + d, out);
    }
}
