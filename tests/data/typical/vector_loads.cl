// expect: c=[4096] a[i] + 1
kernel void next(global const float *a, global float *c)
{
    size_t i = get_global_id(0);
    vstore4(vload4(i, a) + 1, i, c);
}
