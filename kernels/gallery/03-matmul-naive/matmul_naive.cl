// c = a * b for square matrices, stored row by row. Each work-item
// reads a whole row of a and a whole column of b from global memory.
kernel void matmul_naive(global const float *a,
                         global const float *b,
                         global float *c,
                         int n)
{
    // Neighbours in dimension 0 should touch neighbouring addresses.
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row >= n || col >= n)
        return;

    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
