// For each element, counts the smaller ones in its section of GROUP
// elements. One block handles one section.
__global__ void block_rank(const int *in,
                           int *out,
                           int n)
{
    __shared__ int tile[GROUP];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int me = threadIdx.x;
    // The last section may be short.
    int count = min(GROUP, n - (i - me));

    if (i < n)
        tile[me] = in[i];
    // The spare threads must reach the barrier too.
    __syncthreads();
    if (i >= n)
        return;

    int smaller = 0;
    for (int k = 0; k < count; ++k)
        if (tile[k] < tile[me])
            ++smaller;
    out[i] = smaller;
}
