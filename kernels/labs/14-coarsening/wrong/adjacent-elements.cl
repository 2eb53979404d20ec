// A work-item's elements are adjacent, so neighbours load far apart.
kernel void sum_of_squares(global const float *in, global float *partial,
                           int n)
{
    local float sums[GROUP];

    int lid = get_local_id(0);
    int first = get_group_id(0) * GROUP * ITEMS;

    float sum = 0.0f;
    for (int j = 0; j < ITEMS; ++j) {
        int i = first + lid * ITEMS + j;
        if (i < n) {
            float value = in[i];
            sum += value * value;
        }
    }
    sums[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        if (lid < gap)
            sums[lid] += sums[lid + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        partial[get_group_id(0)] = sums[0];
}
