// Adds up each pair of neighbours through shared memory. In the last
// block, only some threads have data and reach the __syncthreads().
// A GPU may hang there, or let it pass.
__global__ void pair_sums(const float *x, float *y, int n)
{
    __shared__ float tile[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int me = threadIdx.x;

    if (i < n) {
        tile[me] = x[i];
        __syncthreads();
    }
    __syncthreads();
    if (i < n)
        y[i] = tile[me] + tile[me ^ 1];
}
