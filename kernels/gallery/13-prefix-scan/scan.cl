// Replaces each element by the sum of all up to it within its group, and
// notes the group's total.
kernel void scan_groups(global int *values, global int *totals,
                        local int *sums, int count)
{
    int i = get_global_id(0), me = get_local_id(0);
    int size = get_local_size(0);
    sums[me] = i < count ? values[i] : 0;
    for (int reach = 1; reach < size; reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int earlier = me >= reach ? sums[me - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // All have read before any writes.
        sums[me] += earlier;
    }
    if (i < count)
        values[i] = sums[me];
    if (me == size - 1)
        totals[get_group_id(0)] = sums[me];
}

// `totals` has been scanned, so it tells what came before each group.
kernel void add_earlier(global int *values, global const int *totals,
                        int count)
{
    int i = get_global_id(0), group = get_group_id(0);
    if (group > 0 && i < count)
        values[i] += totals[group - 1];
}
