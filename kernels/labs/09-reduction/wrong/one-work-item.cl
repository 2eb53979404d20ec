// Right, but one work-item loads and adds everything for its group.
kernel void dot_product(global const float *a, global const float *b,
                        global float *partial, int n)
{
    if (get_local_id(0) != 0)
        return;

    int first = get_global_id(0);
    float sum = 0.0f;
    for (int i = first; i < min(first + GROUP, n); ++i)
        sum += a[i] * b[i];
    partial[get_group_id(0)] = sum;
}
