// infers: to=float[n]
// expect: to=[n] -from[i]
kernel void negate(global const void *from, global void *to, ulong offset, int n)
{
    global const float *x = (global const float *)((global const char *)from + offset);
    if (get_global_id(0) < n)
        ((global float *)to)[get_global_id(0)] = -x[get_global_id(0)];
}
