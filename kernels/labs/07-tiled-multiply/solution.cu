// c = a * b, where a is rows by inner, and b is inner by cols.
__global__ void tiled_multiply(const float *a,
                               const float *b,
                               float *c,
                               int rows, int inner, int cols)
{
    __shared__ float from_a[TILE][TILE];
    __shared__ float from_b[TILE][TILE];

    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int x = threadIdx.x, y = threadIdx.y;

    float sum = 0.0f;
    for (int start = 0; start < inner; start += TILE) {
        // Zeros stand in for what lies outside a matrix.
        int a_col = start + x, b_row = start + y;
        from_a[y][x] =
            row < rows && a_col < inner ? a[row * inner + a_col] : 0.0f;
        from_b[y][x] =
            b_row < inner && col < cols ? b[b_row * cols + col] : 0.0f;
        __syncthreads();

        for (int p = 0; p < TILE; ++p)
            sum += from_a[y][p] * from_b[p][x];
        // The next round must not overwrite tiles that are in use.
        __syncthreads();
    }

    if (row < rows && col < cols)
        c[row * cols + col] = sum;
}
