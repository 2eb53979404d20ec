// Adds two vectors. Each work-item computes one element.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    int i = get_global_id(0);
    // The launch is rounded up to whole groups, so some work-items
    // have no element.
    if (i < n)
        c[i] = a[i] + b[i];
}
