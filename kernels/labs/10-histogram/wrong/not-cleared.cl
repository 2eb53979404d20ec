// Takes it for granted that local memory starts as zeros.
kernel void histogram(global const int *values, global int *bins,
                      int n, int low, int width)
{
    local int tally[BINS];

    int i = get_global_id(0);
    int lid = get_local_id(0), size = get_local_size(0);

    if (i < n) {
        int above = values[i] - low;
        if (above >= 0 && above < BINS * width)
            atomic_inc(&tally[above / width]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid; bin < BINS; bin += size)
        atomic_add(&bins[bin], tally[bin]);
}
