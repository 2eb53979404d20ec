// c = a * b, where a is rows by inner, and b is inner by cols.
__global__ void tiled_multiply(const float *a,
                               const float *b,
                               float *c,
                               int rows, int inner, int cols)
{
    __shared__ float from_a[TILE][TILE];
    __shared__ float from_b[TILE][TILE];

    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int x = threadIdx.x, y = threadIdx.y;

    for (int start = 0; start < inner; start += TILE) {
        // TODO: copy one element of a and one of b into the tiles.

        // TODO: add the tiles' products to this thread's sum.
    }

    // TODO: store the sum, if this thread is inside c.
}
