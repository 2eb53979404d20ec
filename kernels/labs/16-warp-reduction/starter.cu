// Adds up each row of a matrix. Each warp of 32 takes one row.
__global__ void row_sums(const float *in, float *out,
                         int rows, int cols)
{
    int lane = threadIdx.x % 32;
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;

    // TODO: add this lane's share of the row.

    // TODO: add the 32 lanes' sums with shuffles.

    // TODO: let one lane store the result.
}
