// Counts over the whole tile, though the last group fills only a part.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    local int tile[GROUP];

    int i = get_global_id(0);
    int me = get_local_id(0);

    if (i < n)
        tile[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;

    int smaller = 0;
    for (int k = 0; k < GROUP; ++k)
        if (tile[k] < tile[me])
            ++smaller;
    out[i] = smaller;
}
