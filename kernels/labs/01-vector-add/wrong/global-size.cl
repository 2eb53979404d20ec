// Takes the number of work-items for the id of this one.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    int i = get_global_size(0);
    c[i] = a[i] + b[i];
}
