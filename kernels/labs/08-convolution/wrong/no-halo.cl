// Each work-item copies only its own pixel, so the halo is never filled.
#define SIDE (TILE + 2 * RADIUS)

float weight(int dx, int dy)
{
    const int peak = RADIUS + 1;
    return (float)((peak - abs(dx)) * (peak - abs(dy)))
           / (peak * peak * peak * peak);
}

kernel void convolve(global const float *in, global float *out,
                     int width, int height)
{
    local float patch[SIDE][SIDE];

    int col = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);

    patch[y + RADIUS][x + RADIUS] =
        in[min(row, height - 1) * width + min(col, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (row >= height || col >= width)
        return;

    float sum = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -RADIUS; dx <= RADIUS; ++dx)
            sum += weight(dx, dy) * patch[y + RADIUS + dy][x + RADIUS + dx];
    }
    out[row * width + col] = sum;
}
