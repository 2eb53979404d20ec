// Two jobs that each take `terms` rounds. Leave them as they are.
__device__ float for_even(float x, int terms)
{
    float sum = 0.0f;
    for (int k = 0; k < terms; ++k)
        sum += (x - k) * (x - k);
    return sum;
}

__device__ float for_odd(float x, int terms)
{
    float sum = 0.0f;
    for (int k = 1; k <= terms; ++k)
        sum += x / (x * x + k);
    return sum;
}

// Elements with an even index get for_even, and the others for_odd.
__global__ void alternate(const float *in, float *out,
                          int n, int terms)
{
    int lid = threadIdx.x, size = blockDim.x;
    int first = blockIdx.x * size;

    // TODO: choose this thread's element, so that all the lanes
    // of a warp need the same function.

    // TODO: guard it, and compute it.
}
