// A product of matrices of halves, which take half the memory of floats.
// The sums are floats, since a half has only three decimal digits. This
// step does its own arithmetic, so it also runs without a GPU.
#include <cuda_fp16.h>

__global__ void hgemm(const half *a, const half *b, half *c, int n)
{
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    int x = threadIdx.x, col = blockIdx.x * TILE + x;
    int y = threadIdx.y, row = blockIdx.y * TILE + y;

    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        bool has_a = row < n && t + x < n, has_b = t + y < n && col < n;
        a_tile[y][x] = has_a ? __half2float(a[row * n + t + x]) : 0.0f;
        b_tile[y][x] = has_b ? __half2float(b[(t + y) * n + col]) : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < n && col < n)
        c[row * n + col] = __float2half(sum);
}
