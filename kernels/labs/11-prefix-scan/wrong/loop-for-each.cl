// Right, but each work-item adds up all the elements before its own.
kernel void scan_blocks(global const int *in, global int *out,
                        global int *totals, int n)
{
    local int run[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    int own = i < n ? in[i] : 0;
    run[lid] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    int before = 0;
    for (int j = 0; j < lid; ++j)
        before += run[j];

    if (i < n)
        out[i] = before;
    if (lid == GROUP - 1)
        totals[get_group_id(0)] = before + own;
}

kernel void add_offsets(global int *out, global const int *offsets, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] += offsets[get_group_id(0)];
}
