// Scans each section of GROUP elements on its own. out[i] is the sum
// of the section's elements before i, and totals has the sum of each
// whole section.
__global__ void scan_blocks(const int *in, int *out,
                            int *totals, int n)
{
    __shared__ int run[GROUP];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lid = threadIdx.x;

    // TODO: copy the section into run, and scan it there.

    // TODO: store this thread's result, and the section's total.
}

// Adds to each element the offset of its section.
__global__ void add_offsets(int *out, const int *offsets, int n)
{
    // TODO: one addition for each element.
}
