// The side of a group's tile with its halo.
#define SIDE (TILE + 2 * RADIUS)

// The weight of the pixel that is dx columns and dy rows from the
// centre. The weights from -RADIUS to RADIUS add up to 1.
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

    // patch[0][0] is the pixel in row top and column left.
    int left = col - x - RADIUS, top = row - y - RADIUS;
    for (int py = y; py < SIDE; py += TILE) {
        for (int px = x; px < SIDE; px += TILE) {
            int from_row = clamp(top + py, 0, height - 1);
            int from_col = clamp(left + px, 0, width - 1);
            patch[py][px] = in[from_row * width + from_col];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // No barrier follows, so the spare work-items may leave.
    if (row >= height || col >= width)
        return;

    float sum = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -RADIUS; dx <= RADIUS; ++dx)
            sum += weight(dx, dy) * patch[y + RADIUS + dy][x + RADIUS + dx];
    }
    out[row * width + col] = sum;
}
