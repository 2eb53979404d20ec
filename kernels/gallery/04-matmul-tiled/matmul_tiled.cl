// c = a * b, tile by tile. A group copies a tile of each matrix into
// local memory, where every value is then used TILE times.
kernel void matmul_tiled(global const float *a,
                         global const float *b,
                         global float *c,
                         int n)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];

    int x = get_local_id(0), col = get_global_id(0);
    int y = get_local_id(1), row = get_global_id(1);

    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        // A work-item past the edge loads zeros. It may not return:
        // the whole group must reach each barrier.
        a_tile[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        b_tile[y][x] = col < n && t + y < n ? b[(t + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // The tiles are complete.

        for (int k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE); // No one still reads them.
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}
