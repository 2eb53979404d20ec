// Takes the local id, which starts again from 0 in every group.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    int i = get_local_id(0);
    c[i] = a[i] + b[i];
}
