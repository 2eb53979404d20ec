// Counts the elements above a threshold. Adding one is a read and then
// a write, and another thread can come between the two.
__global__ void count_above(const float *x, int *count,
                            float threshold)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (x[i] > threshold)
        count[0] += 1;
}
