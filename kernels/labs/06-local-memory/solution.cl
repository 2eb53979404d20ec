// For each element, counts the smaller ones in its section of GROUP
// elements. One work-group handles one section.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    local int tile[GROUP];

    int i = get_global_id(0);
    int me = get_local_id(0);
    // The last section may be short.
    int count = min(GROUP, n - (i - me));

    if (i < n)
        tile[me] = in[i];
    // The spare work-items must reach the barrier too.
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;

    int smaller = 0;
    for (int k = 0; k < count; ++k)
        if (tile[k] < tile[me])
            ++smaller;
    out[i] = smaller;
}
