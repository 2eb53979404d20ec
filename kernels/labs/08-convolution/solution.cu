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

    // patch[0][0] is the pixel in row top and column left.
    int left = col - x - RADIUS, top = row - y - RADIUS;
    for (int py = y; py < SIDE; py += TILE) {
        for (int px = x; px < SIDE; px += TILE) {
            int from_row = min(max(top + py, 0), height - 1);
            int from_col = min(max(left + px, 0), width - 1);
            patch[py][px] = in[from_row * width + from_col];
        }
    }
    __syncthreads();

    // No barrier follows, so the spare threads may leave.
    if (row >= height || col >= width)
        return;

    float sum = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        for (int dx = -RADIUS; dx <= RADIUS; ++dx)
            sum += weight(dx, dy) * patch[y + RADIUS + dy][x + RADIUS + dx];
    }
    out[row * width + col] = sum;
}
