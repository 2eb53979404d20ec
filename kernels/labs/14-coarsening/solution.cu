// Each block writes the sum of the squares of its GROUP * ITEMS
// elements.
__global__ void sum_of_squares(const float *in, float *partial,
                               int n)
{
    __shared__ float sums[GROUP];

    int lid = threadIdx.x;
    int first = blockIdx.x * GROUP * ITEMS;

    // A thread's elements lie GROUP apart, so that neighbours load
    // side by side.
    float sum = 0.0f;
    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * GROUP + lid;
        if (i < n) {
            float value = in[i];
            sum += value * value;
        }
    }
    sums[lid] = sum;
    __syncthreads();

    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        if (lid < gap)
            sums[lid] += sums[lid + gap];
        __syncthreads();
    }

    if (lid == 0)
        partial[blockIdx.x] = sums[0];
}
