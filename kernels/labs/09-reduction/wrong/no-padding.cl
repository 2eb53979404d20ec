// Work-items past the end leave their cells of sums unwritten.
kernel void dot_product(global const float *a, global const float *b,
                        global float *partial, int n)
{
    local float sums[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    if (i < n)
        sums[lid] = a[i] * b[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        if (lid < gap)
            sums[lid] += sums[lid + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        partial[get_group_id(0)] = sums[0];
}
