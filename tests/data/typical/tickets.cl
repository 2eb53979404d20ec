// infers: kept=[3 * n]
kernel void keep_each_threshold_passed(global const int *x, global int *count, global int *kept, int n)
{
    const int i = get_global_id(0);
    for (int threshold = 0; threshold < 3; threshold++) {
        if (i < n && x[i] > threshold)
            kept[atomic_inc(count)] = i;
    }
}
