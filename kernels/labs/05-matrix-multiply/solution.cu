// c = a * b, where a is rows by inner, b is inner by cols, and c is
// rows by cols. Each thread computes one element of c.
__global__ void matmul(const float *a,
                       const float *b,
                       float *c,
                       int rows, int inner, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;

    float sum = 0.0f;
    for (int k = 0; k < inner; ++k)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}
