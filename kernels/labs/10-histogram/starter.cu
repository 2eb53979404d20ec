// Counts the values into BINS bins, each `width` wide, from `low` on.
// Values outside all bins are not counted. `bins` starts as zeros.
__global__ void histogram(const int *values, int *bins,
                          int n, int low, int width)
{
    __shared__ int tally[BINS];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lid = threadIdx.x, size = blockDim.x;

    // TODO: clear the block's tally.

    // TODO: count this thread's value in it.

    // TODO: add the tally to bins.
}
