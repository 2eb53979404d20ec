// Skips the copy outside a matrix, so the last tile keeps old values.
kernel void tiled_multiply(global const float *a,
                           global const float *b,
                           global float *c,
                           int rows, int inner, int cols)
{
    local float from_a[TILE][TILE];
    local float from_b[TILE][TILE];

    int col = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);

    float sum = 0.0f;
    for (int start = 0; start < inner; start += TILE) {
        int a_col = start + x, b_row = start + y;
        if (row < rows && a_col < inner)
            from_a[y][x] = a[row * inner + a_col];
        if (b_row < inner && col < cols)
            from_b[y][x] = b[b_row * cols + col];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int p = 0; p < TILE; ++p)
            sum += from_a[y][p] * from_b[p][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (row < rows && col < cols)
        c[row * cols + col] = sum;
}
