// c = a * b for square matrices, stored row by row. Each thread reads
// a whole row of a and a whole column of b from global memory.
__global__ void matmul_naive(const float *a, const float *b, float *c,
                             int n)
{
    // Neighbours in x should touch neighbouring addresses.
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n)
        return;

    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
