// Each block adds up its part of x. The 32 lanes of a warp can read
// each other's registers, so only one sum for each warp goes through
// shared memory. The block must be made of whole warps.
__device__ float warp_sum(float value)
{
    for (int reach = warpSize / 2; reach > 0; reach /= 2)
        value += __shfl_down_sync(0xffffffff, value, reach);
    return value; // Lane 0 has the whole sum.
}

__global__ void warp_reduction(const float *x, float *sums, int n)
{
    __shared__ float of_warp[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % warpSize;
    int warp = threadIdx.x / warpSize;

    float sum = warp_sum(i < n ? x[i] : 0.0f);
    if (lane == 0)
        of_warp[warp] = sum;
    __syncthreads();

    if (warp == 0) {
        int warps = blockDim.x / warpSize;
        sum = warp_sum(lane < warps ? of_warp[lane] : 0.0f);
        if (lane == 0)
            sums[blockIdx.x] = sum;
    }
}
