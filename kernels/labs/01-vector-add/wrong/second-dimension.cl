// Counts dimensions from 1, so every work-item gets the id 0.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    int i = get_global_id(1);
    c[i] = a[i] + b[i];
}
