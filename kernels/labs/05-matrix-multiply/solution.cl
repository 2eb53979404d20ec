// c = a * b, where a is rows by inner, b is inner by cols, and c is
// rows by cols. Each work-item computes one element of c.
kernel void matmul(global const float *a,
                   global const float *b,
                   global float *c,
                   int rows, int inner, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    float sum = 0.0f;
    for (int k = 0; k < inner; ++k)
        sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}
