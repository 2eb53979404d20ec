// c = a * b, where a is rows by inner, and b is inner by cols.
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
        // Zeros stand in for what lies outside a matrix.
        int a_col = start + x, b_row = start + y;
        from_a[y][x] =
            row < rows && a_col < inner ? a[row * inner + a_col] : 0.0f;
        from_b[y][x] =
            b_row < inner && col < cols ? b[b_row * cols + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int p = 0; p < TILE; ++p)
            sum += from_a[y][p] * from_b[p][x];
        // The next round must not overwrite tiles that are in use.
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (row < rows && col < cols)
        c[row * cols + col] = sum;
}
