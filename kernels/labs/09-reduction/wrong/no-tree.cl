// The group loads side by side, but one work-item does all the adding.
kernel void dot_product(global const float *a, global const float *b,
                        global float *partial, int n)
{
    local float sums[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    sums[lid] = i < n ? a[i] * b[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid == 0) {
        float sum = 0.0f;
        for (int j = 0; j < GROUP; ++j)
            sum += sums[j];
        partial[get_group_id(0)] = sum;
    }
}
