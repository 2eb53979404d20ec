// with: --arg n=5 --arg step=3 --arg first=2 --arg 'x=[15] i'
// expect: y=2,5,8,11,14
kernel void gather(int n, global const float *x, int first, int step, global float *y)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] = x[first + i * step];
}
