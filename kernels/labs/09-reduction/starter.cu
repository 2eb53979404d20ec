// Each block writes the sum of a[i] * b[i] over its own elements.
// GROUP, the size of a block, is a power of two.
__global__ void dot_product(const float *a, const float *b,
                            float *partial, int n)
{
    __shared__ float sums[GROUP];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lid = threadIdx.x;

    // TODO: put this thread's product into sums.

    // TODO: add pairs, round by round, until one sum is left.

    // TODO: let one thread store it in partial.
}
