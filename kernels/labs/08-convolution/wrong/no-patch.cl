// Right, but every neighbour is loaded from global memory.
float weight(int dx, int dy)
{
    const int peak = RADIUS + 1;
    return (float)((peak - abs(dx)) * (peak - abs(dy)))
           / (peak * peak * peak * peak);
}

kernel void convolve(global const float *in, global float *out,
                     int width, int height)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row >= height || col >= width)
        return;

    float sum = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
            int from_row = clamp(row + dy, 0, height - 1);
            int from_col = clamp(col + dx, 0, width - 1);
            sum += weight(dx, dy) * in[from_row * width + from_col];
        }
    }
    out[row * width + col] = sum;
}
