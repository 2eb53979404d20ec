kernel void twice(global const float *x, global float *y, int n)
{
    y[get_global_id(0)] = 2 * x[get_global_id(0)];
}
