// c = a * b, where a is rows by inner, b is inner by cols, and c is
// rows by cols. Each thread computes one element of c.
__global__ void matmul(const float *a,
                       const float *b,
                       float *c,
                       int rows, int inner, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    // TODO: guard the row and the column.
    // TODO: sum the products of a row of a and a column of b.
    // TODO: store the sum.
}
