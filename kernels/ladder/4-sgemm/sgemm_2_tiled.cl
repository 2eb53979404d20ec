// A group copies a tile of each matrix into local memory and uses each
// value TILE times, which divides the global loads by TILE. The gain is
// far less than that, since a multiply still needs two local loads. On
// a CPU, whose caches did the same job unasked, it can even be a loss.
kernel void sgemm(global const float *a,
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
        // Zeros past the edge add nothing to the sums.
        a_tile[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        b_tile[y][x] = col < n && t + y < n ? b[(t + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}
