// Each block adds up its part of x, halving the number of terms at
// every step. The block's size must be a power of two.
__global__ void reduction(const float *x, float *sums, int n)
{
    extern __shared__ float terms[]; // The launch gives its size.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int me = threadIdx.x;

    terms[me] = i < n ? x[i] : 0.0f;
    for (int width = blockDim.x / 2; width > 0; width /= 2) {
        __syncthreads();
        if (me < width)
            terms[me] += terms[me + width];
    }
    if (me == 0)
        sums[blockIdx.x] = terms[0];
}
