// Keeps the loop of the C version, so each work-item adds everything.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    for (int i = 0; i < n; ++i)
        c[i] = a[i] + b[i];
}
