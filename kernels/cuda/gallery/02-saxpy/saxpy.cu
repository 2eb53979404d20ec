// y = a * x + y, in place. It moves twelve bytes for two operations,
// so memory sets its speed, not arithmetic.
__global__ void saxpy(float a, const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
