// How many steps each point takes to leave the circle of radius 2.

// Each operation rounds, as in the serial C, so the pictures agree.
#pragma OPENCL FP_CONTRACT OFF

// For a GPU: one pixel for each work-item.
kernel void pixels(global int *steps, float2 corner, float pitch, int limit) {
    const int column = get_global_id(0), row = get_global_id(1);
    const float re = corner.x + pitch * column, im = corner.y + pitch * row;
    float x = 0, y = 0;
    int n = 0;
    for (; n < limit && x * x + y * y <= 4; n++) {
        const float next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    steps[row * get_global_size(0) + column] = n;
}

// For a CPU, whose compilers do not vectorise such a loop: 16 pixels in the lanes of a vector.
kernel void strips(global int *steps, float2 corner, float pitch, int limit) {
    const int strip = get_global_id(0), row = get_global_id(1);
    const float16 columns = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const float16 re = corner.x + pitch * (columns + 16 * strip), im = corner.y + pitch * row;
    float16 x = 0, y = 0;
    int16 n = 0, inside = -1;
    for (int step = 0; step < limit; step++) {
        inside &= x * x + y * y <= 4;
        if (step % 8 == 7 && !any(inside)) break;
        n -= inside;
        const float16 next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    vstore16(n, row * get_global_size(0) + strip, steps);
}
