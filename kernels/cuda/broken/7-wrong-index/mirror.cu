// Mirrors each row of a matrix. This breaks no rule, so Check finds
// nothing; it is only wrong. Choose a wrong cell (F7), ask who wrote it
// (F4), and step back from there.
__global__ void mirror(const float *in, float *out, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int start = row * rows;
    float value = in[start + cols - 1 - col];
    out[row * cols + col] = value;
}
