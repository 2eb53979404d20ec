// infers: A=[M, K] randint(-9, 10)
// infers: local=TILE, TILE
// expect: C=[M, N] sum(k, 0, K, A[row * K + k] * B[k * N + col])
// breaks: barrier(CLK_LOCAL_MEM_FENCE); // Before => // Before => race
// breaks: k < TILE => k <= TILE => out-of-bounds
#define TILE 8
kernel void tiled(int M, int N, int K, global const float *A, global const float *B, global float *C)
{
    local float a[TILE][TILE], b[TILE][TILE];
    const int u = get_local_id(0), v = get_local_id(1);
    const int x = TILE * get_group_id(0) + u, y = TILE * get_group_id(1) + v;
    float total = 0;
    for (int t = 0; t < K / TILE; ++t) {
        a[v][u] = A[y * K + t * TILE + u];
        b[v][u] = B[(t * TILE + v) * N + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            total += a[v][k] * b[k][u];
        barrier(CLK_LOCAL_MEM_FENCE); // Before the next tiles come.
    }
    C[y * N + x] = total;
}
