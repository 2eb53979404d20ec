// y = a * x + y, in place. It moves twelve bytes for two operations,
// so memory sets its speed, not arithmetic.
kernel void saxpy(float a,
                  global const float *x,
                  global float *y,
                  int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}
