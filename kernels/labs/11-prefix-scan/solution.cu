// Scans each section of GROUP elements on its own. out[i] is the sum
// of the section's elements before i, and totals has the sum of each
// whole section.
__global__ void scan_blocks(const int *in, int *out,
                            int *totals, int n)
{
    __shared__ int run[GROUP];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lid = threadIdx.x;

    int own = i < n ? in[i] : 0;
    run[lid] = own;
    __syncthreads();

    for (int gap = 1; gap < GROUP; gap *= 2) {
        // The cell that is read here is another thread's to write.
        int left = lid >= gap ? run[lid - gap] : 0;
        __syncthreads();
        run[lid] += left;
        __syncthreads();
    }

    // run[lid] includes the thread's own element.
    if (i < n)
        out[i] = run[lid] - own;
    if (lid == GROUP - 1)
        totals[blockIdx.x] = run[lid];
}

// Adds to each element the offset of its section.
__global__ void add_offsets(int *out, const int *offsets, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] += offsets[blockIdx.x];
}
