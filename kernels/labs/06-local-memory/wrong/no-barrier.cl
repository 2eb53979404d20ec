// Reads the tile without waiting for the others to fill it.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    local int tile[GROUP];

    int i = get_global_id(0);
    int me = get_local_id(0);
    int count = min(GROUP, n - (i - me));

    if (i < n)
        tile[me] = in[i];
    if (i >= n)
        return;

    int smaller = 0;
    for (int k = 0; k < count; ++k)
        if (tile[k] < tile[me])
            ++smaller;
    out[i] = smaller;
}
