// Has every work-item read its whole section from global memory.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    int first = i - i % GROUP, end = min(first + GROUP, n);
    int mine = in[i], smaller = 0;
    for (int k = first; k < end; ++k)
        if (in[k] < mine)
            ++smaller;
    out[i] = smaller;
}
