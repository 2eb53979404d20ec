// Transposes a matrix of rows by cols elements. A block of 32 by 8
// threads moves a tile that is 32 columns wide and 8 rows high.
__global__ void transpose(const float *in,
                          float *out,
                          int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    // TODO: move the element at this row and column of in to out.
    // TODO: then choose row and col so that fewer sectors are touched.
}
