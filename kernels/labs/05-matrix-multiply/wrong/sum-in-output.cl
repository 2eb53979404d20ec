// Keeps the running sum in global memory, with a store at every step.
kernel void matmul(global const float *a,
                   global const float *b,
                   global float *c,
                   int rows, int inner, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    c[row * cols + col] = 0.0f;
    for (int k = 0; k < inner; ++k)
        c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
}
