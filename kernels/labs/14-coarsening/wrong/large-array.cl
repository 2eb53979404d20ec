// Keeps every element in local memory, so fewer groups fit on a unit.
kernel void sum_of_squares(global const float *in, global float *partial,
                           int n)
{
    local float sums[GROUP], squares[ITEMS][GROUP];

    int lid = get_local_id(0);
    int first = get_group_id(0) * GROUP * ITEMS;

    float sum = 0.0f;
    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * GROUP + lid;
        if (i < n) {
            squares[j][lid] = in[i] * in[i];
            sum += squares[j][lid];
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
