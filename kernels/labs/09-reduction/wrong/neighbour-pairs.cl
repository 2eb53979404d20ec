// Right, but the stride doubles each round, so lanes meet in one bank.
kernel void dot_product(global const float *a, global const float *b,
                        global float *partial, int n)
{
    local float sums[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    sums[lid] = i < n ? a[i] * b[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int gap = 1; gap < GROUP; gap *= 2) {
        int at = 2 * gap * lid;
        if (at < GROUP)
            sums[at] += sums[at + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        partial[get_group_id(0)] = sums[0];
}
