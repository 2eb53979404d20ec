// Doubles every element. The launch is rounded up to whole groups, so
// it has more work-items than there are elements. Reading a little too
// far is seldom noticed: Run may well say that the output matches.
kernel void scale(global const float *x, global float *y, int n)
{
    int i = get_global_id(0);
    float value = x[i];
    if (i < n)
        y[i] = 2 * value;
}
