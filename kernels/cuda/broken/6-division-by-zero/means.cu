// Divides each total by its count, and forgets that a count can be 0.
// A GPU does not trap that: the result is any value at all.
__global__ void means(const int *totals, const int *counts,
                      int *result)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    result[i] = totals[i] / counts[i];
}
