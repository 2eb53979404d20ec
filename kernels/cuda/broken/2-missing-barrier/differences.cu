// Each thread subtracts its left neighbour's element, which it takes
// from shared memory. Nothing makes it wait until that is there.
__global__ void differences(const float *x, float *y)
{
    __shared__ float tile[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int me = threadIdx.x;

    tile[me] = x[i];
    float left = me > 0 ? tile[me - 1] : i > 0 ? x[i - 1] : 0;
    y[i] = tile[me] - left;
}
