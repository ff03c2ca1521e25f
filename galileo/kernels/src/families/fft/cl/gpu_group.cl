// How the work-items of a group share the lines of a scheduled transform.

#pragma once
#include "schedule.cl"
#include "fft_instructions.cl"
#include "high_product.cl"

// The lines that a group has, and where each starts. The last group may have fewer than the others.
typedef struct {
    local lines *starts;
    local cell *cells;
    int count;
} tile;

// The address `count` steps of `bytes` after `p`.
INLINE global const PART *stepped(global const PART *p, int count, int bytes) {
    return (global const PART *)((global const char *)p + (long)count * bytes);
}

// Piece e: its line in x, and its number within the line in y.
INLINE int2 piece(sharing s, int e) {
    const int major = high_product(2 * (uint)e, s.reciprocal), minor = e - major * s.minor;
    return s.is_columnar ? (int2)(minor, major) : (int2)(major, minor);
}

#define FOR_EACH_PIECE(e, s)                                                                       \
    ROLLED for (int e = get_local_id(0); e < (s).total; e += (int)get_local_size(0))

// Where the points of a butterfly are, with distances in bytes. It steps through them with
// `next_cell` and `next_point`. A compiler that sees through those keeps a register for each
// point's address, and then has too few for the points.
typedef struct {
    int reads, writes;  // whether it takes its points from memory, and puts them there
    local char *cells;
    int first_cell, cell_step;
    global const PART *from, *to;  // unless it writes, `to` is its first twiddle
    int from_step, to_step;
} route;

// That of piece `own` of pass i.
INLINE route route_of(const fft_job *job, const tile *t, int i, int2 own, global const PART *table,
                      global const PART *in, global const PART *out) {
    const pass *p = job->pass + i;
    const butterfly b = ((global const butterfly *)table)[p->first + own.y];
    route r = {next_cell(0, i == 0 ? job->reads_directly : 0),
               next_cell(0, i == job->passes - 1 ? job->writes_directly : 0)};
    r.cells = (local char *)t->cells;
    r.first_cell = (own.x * job->pitch + b.x) * sizeof(cell);
    r.cell_step = next_cell(0, p->stride * sizeof(cell));
    r.from_step = job->in.point_bytes * p->count;
    if (r.reads) r.from = stepped(in + t->starts[own.x].in, own.y, job->in.point_bytes);
    r.to = r.writes ? stepped(out + t->starts[own.x].out, own.y, job->out.point_bytes)
                    : table + (job->twiddles + 2 * b.y);
    r.to_step = next_cell(0, r.writes ? job->out.point_bytes * p->count : p->twiddle_step * sizeof(cell));
    return r;
}

// Requests the lines of a later group, so that memory does not idle while the groups compute.
INLINE void prefetch_lines(const fft_job *job, global const PART *first) {
    const bool is_columnar = job->in.is_columnar;
    const long apart = is_columnar ? job->in.stride * job->in.step : job->dim[0].in;
    FOR_EACH_PIECE(e, job->prefetching) {
        const int2 own = piece(job->prefetching, e);
        prefetch_line(first + own.x * apart + own.y * (128 / PART_BYTES));
    }
}
