// Copies a rectangle of rows by cols elements out of a matrix that is
// in_cols wide. Both matrices are stored row by row.
__global__ void crop(const float *in,
                     float *out,
                     int in_cols,
                     int top, int left,
                     int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;

    // Each matrix is indexed with its own width.
    out[row * cols + col] = in[(top + row) * in_cols + left + col];
}
