// y[i] = c[0] + c[1] * x[i] + c[2] * x[i] * x[i] + ..., by Horner's
// rule.
__global__ void polynomial(const float *x, const float *c,
                           float *y, int n, int terms)
{
    // TODO: take ITEMS points. This is right only for ITEMS = 1.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    // TODO: let each load of c[k] serve all of those points.
    float point = x[i];
    float sum = 0.0f;
    for (int k = terms - 1; k >= 0; --k)
        sum = sum * point + c[k];
    y[i] = sum;
}
