// The side of a block's tile with its halo.
#define SIDE (TILE + 2 * RADIUS)

// The weight of the pixel that is dx columns and dy rows from the
// centre. The weights from -RADIUS to RADIUS add up to 1.
__device__ float weight(int dx, int dy)
{
    const int peak = RADIUS + 1;
    return (float)((peak - abs(dx)) * (peak - abs(dy)))
           / (peak * peak * peak * peak);
}

__global__ void convolve(const float *in, float *out,
                         int width, int height)
{
    __shared__ float patch[SIDE][SIDE];

    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int x = threadIdx.x, y = threadIdx.y;

    // TODO: fill patch with the block's tile and its halo.

    // TODO: add up the weighted neighbours, reading only patch.

    // TODO: store the sum, if this thread is inside the picture.
}
