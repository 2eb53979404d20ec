// Adds two vectors. Each work-item computes one element.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    int i = get_global_id(0);
    c[i] = a[i] + b[i];
}
