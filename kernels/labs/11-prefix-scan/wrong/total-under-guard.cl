// The last work-item of a short section is past n, and stores no total.
kernel void scan_blocks(global const int *in, global int *out,
                        global int *totals, int n)
{
    local int run[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    int own = i < n ? in[i] : 0;
    run[lid] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int gap = 1; gap < GROUP; gap *= 2) {
        int left = lid >= gap ? run[lid - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        run[lid] += left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (i < n) {
        out[i] = run[lid] - own;
        if (lid == GROUP - 1)
            totals[get_group_id(0)] = run[lid];
    }
}

kernel void add_offsets(global int *out, global const int *offsets, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] += offsets[get_group_id(0)];
}
