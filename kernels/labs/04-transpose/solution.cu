// Transposes a matrix of rows by cols elements. A block of 32 by 8
// threads moves a tile that is 32 columns wide and 8 rows high.
__global__ void transpose(const float *in,
                          float *out,
                          int rows, int cols)
{
    int left = blockIdx.x * 32, top = blockIdx.y * 8;
    int lane = threadIdx.x, sub = threadIdx.y;

    // Each warp takes a patch of 4 columns by 8 rows. It reads 8
    // half sectors and writes 4 whole ones, where a strip of 32 columns
    // would read 4 sectors and write to 32.
    int col = left + sub * 4 + lane % 4;
    int row = top + lane / 4;
    if (row < rows && col < cols)
        out[col * rows + row] = in[row * cols + col];
}
