// Adds up each pair of neighbours through local memory. Work-items
// beyond the data leave early, so in the last group the others wait for
// some that never come. A driver may hang, crash or let it pass.
kernel void pair_sums(global const float *x, global float *y, int n)
{
    local float tile[GROUP];
    int i = get_global_id(0);
    int me = get_local_id(0);
    if (i >= n)
        return;

    tile[me] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = tile[me] + tile[me ^ 1];
}
