// The change from each reading to the next. The first reading has
// none before it, so its change is 0.
__global__ void changes(const float *in,
                        float *out,
                        int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The launch is rounded up to whole blocks, so some threads
    // have no element.
    if (i >= n)
        return;

    if (i == 0)
        out[i] = 0.0f;
    else
        out[i] = in[i] - in[i - 1];
}
