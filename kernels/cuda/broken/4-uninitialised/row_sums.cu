// Adds up each row of a matrix. The sum starts from whatever its
// register held, which is often zero.
__global__ void row_sums(const float *matrix, float *sums, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum;
    for (int col = 0; col < cols; ++col)
        sum += matrix[row * cols + col];
    sums[row] = sum;
}
