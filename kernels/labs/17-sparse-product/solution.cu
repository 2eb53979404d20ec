// y = matrix * x, where the matrix is stored in compressed sparse rows.
// Each thread computes one element of y.
__global__ void sparse_product(const int *starts,
                               const int *columns,
                               const float *values,
                               const float *x, float *y,
                               int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;

    if (row >= rows)
        return;

    int end = starts[row + 1];
    float sum = 0.0f;
    for (int k = starts[row]; k < end; ++k)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
