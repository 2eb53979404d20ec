// Adds two vectors. Each thread computes one element.
__global__ void vector_add(const float *a, const float *b, float *c,
                           int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The grid is rounded up to whole blocks, so some threads have no
    // element.
    if (i < n)
        c[i] = a[i] + b[i];
}
