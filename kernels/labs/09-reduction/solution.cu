// Each block writes the sum of a[i] * b[i] over its own elements.
// GROUP, the size of a block, is a power of two.
__global__ void dot_product(const float *a, const float *b,
                            float *partial, int n)
{
    __shared__ float sums[GROUP];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lid = threadIdx.x;

    sums[lid] = i < n ? a[i] * b[i] : 0.0f;
    __syncthreads();

    // Neighbouring threads touch neighbouring words, which lie in
    // different banks.
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        if (lid < gap)
            sums[lid] += sums[lid + gap];
        __syncthreads();
    }

    if (lid == 0)
        partial[blockIdx.x] = sums[0];
}
