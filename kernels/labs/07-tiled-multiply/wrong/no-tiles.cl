// Right, but every product loads both factors from global memory.
kernel void tiled_multiply(global const float *a,
                           global const float *b,
                           global float *c,
                           int rows, int inner, int cols)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    float sum = 0.0f;
    for (int p = 0; p < inner; ++p)
        sum += a[row * inner + p] * b[p * cols + col];
    c[row * cols + col] = sum;
}
