// Adds up each row of a matrix. Each warp of 32 takes one row.
__global__ void row_sums(const float *in, float *out,
                         int rows, int cols)
{
    int lane = threadIdx.x % 32;
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;

    // A whole warp leaves here, or none of it does.
    if (row >= rows)
        return;

    float sum = 0.0f;
    for (int col = lane; col < cols; col += 32)
        sum += in[row * cols + col];

    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, gap);

    if (lane == 0)
        out[row] = sum;
}
