// c = a * b, with one work-item for each element of c. Every multiply
// and add needs two loads from global memory. Caches answer most of
// them, but the arithmetic still spends its time waiting.
kernel void sgemm(global const float *a,
                  global const float *b,
                  global float *c,
                  int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row >= n || col >= n)
        return;

    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
