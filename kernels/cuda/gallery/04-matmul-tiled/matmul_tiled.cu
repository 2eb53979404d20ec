// c = a * b, tile by tile. A block copies a tile of each matrix into
// shared memory, where every value is then used SIDE times. The
// project picks the template's instance.
template<int SIDE>
__global__ void matmul_tiled(const float *a, const float *b, float *c,
                             int n)
{
    __shared__ float a_tile[SIDE][SIDE];
    __shared__ float b_tile[SIDE][SIDE];
    int x = threadIdx.x, col = blockIdx.x * SIDE + x;
    int y = threadIdx.y, row = blockIdx.y * SIDE + y;

    float sum = 0.0f;
    for (int t = 0; t < n; t += SIDE) {
        // A thread past the edge loads zeros. It may not return, since
        // the others need those zeros.
        a_tile[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        b_tile[y][x] = col < n && t + y < n ? b[(t + y) * n + col] : 0;
        __syncthreads(); // The tiles are complete.
        for (int k = 0; k < SIDE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads(); // No one still reads them.
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}
