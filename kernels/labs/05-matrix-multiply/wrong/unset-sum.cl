// Adds to a sum that was never set to zero.
kernel void matmul(global const float *a,
                   global const float *b,
                   global float *c,
                   int rows, int inner, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    float sum;
    for (int k = 0; k < inner; ++k)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}
