// Each group writes the sum of a[i] * b[i] over its own elements.
// GROUP, the size of a group, is a power of two.
kernel void dot_product(global const float *a, global const float *b,
                        global float *partial, int n)
{
    local float sums[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    sums[lid] = i < n ? a[i] * b[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Neighbouring work-items touch neighbouring words, which lie in
    // different banks.
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        if (lid < gap)
            sums[lid] += sums[lid + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        partial[get_group_id(0)] = sums[0];
}
