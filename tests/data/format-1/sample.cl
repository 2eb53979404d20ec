kernel void scale(float a, global float *x, int n)
{
    if (get_global_id(0) < n)
        x[get_global_id(0)] *= a;
}
