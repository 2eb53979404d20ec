// Lets the spare work-items return before the barrier.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    local int tile[GROUP];

    int i = get_global_id(0);
    int me = get_local_id(0);
    int count = min(GROUP, n - (i - me));
    if (i >= n)
        return;

    tile[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    int smaller = 0;
    for (int k = 0; k < count; ++k)
        if (tile[k] < tile[me])
            ++smaller;
    out[i] = smaller;
}
