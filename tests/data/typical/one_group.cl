// with: --arg x=3,1,4,1,5
// expect: y=5,1,4,1,3
kernel void reverse(global const int *x, global int *y, local int *copy, int n)
{
    const int i = get_local_id(0);
    if (i < n)
        copy[i] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        y[i] = copy[n - 1 - i];
}
