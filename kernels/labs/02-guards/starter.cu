// The change from each reading to the next. The first reading has
// none before it, so its change is 0.
__global__ void changes(const float *in,
                        float *out,
                        int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    // TODO: keep the threads that have no element out of memory.
    // TODO: write out[i]. Element 0 has no left neighbour.
}
