// Counts the values into BINS bins, each `width` wide, from `low` on.
// Values outside all bins are not counted. `bins` starts as zeros.
kernel void histogram(global const int *values, global int *bins,
                      int n, int low, int width)
{
    local int tally[BINS];

    int i = get_global_id(0);
    int lid = get_local_id(0), size = get_local_size(0);

    // There may be more bins than work-items.
    for (int bin = lid; bin < BINS; bin += size)
        tally[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i < n) {
        // Test before dividing: -1 / width would round up to bin 0.
        int above = values[i] - low;
        if (above >= 0 && above < BINS * width)
            atomic_inc(&tally[above / width]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Other groups add to the same bins.
    for (int bin = lid; bin < BINS; bin += size)
        atomic_add(&bins[bin], tally[bin]);
}
