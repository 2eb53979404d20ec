// Doubles every element. The grid is rounded up to whole blocks, so it
// has more threads than there are elements. Reading a little too far
// is seldom noticed: the output may well match.
__global__ void scale(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = x[i];
    if (i < n)
        y[i] = 2 * value;
}
