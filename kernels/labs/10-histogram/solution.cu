// Counts the values into BINS bins, each `width` wide, from `low` on.
// Values outside all bins are not counted. `bins` starts as zeros.
__global__ void histogram(const int *values, int *bins,
                          int n, int low, int width)
{
    __shared__ int tally[BINS];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lid = threadIdx.x, size = blockDim.x;

    // There may be more bins than threads.
    for (int bin = lid; bin < BINS; bin += size)
        tally[bin] = 0;
    __syncthreads();

    if (i < n) {
        // Test before dividing: -1 / width would round up to bin 0.
        int above = values[i] - low;
        if (above >= 0 && above < BINS * width)
            atomicAdd(&tally[above / width], 1);
    }
    __syncthreads();

    // Other blocks add to the same bins.
    for (int bin = lid; bin < BINS; bin += size)
        atomicAdd(&bins[bin], tally[bin]);
}
