// y = matrix * x, where the matrix is stored in compressed sparse rows.
// Each thread computes one element of y.
__global__ void sparse_product(const int *starts,
                               const int *columns,
                               const float *values,
                               const float *x, float *y,
                               int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;

    // TODO: guard the row, and find where its entries lie.

    // TODO: add up their products with x, and store the sum.
}
