// Adds the tally to bins without an atomic, so the groups race.
kernel void histogram(global const int *values, global int *bins,
                      int n, int low, int width)
{
    local int tally[BINS];

    int i = get_global_id(0);
    int lid = get_local_id(0), size = get_local_size(0);

    for (int bin = lid; bin < BINS; bin += size)
        tally[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i < n) {
        int above = values[i] - low;
        if (above >= 0 && above < BINS * width)
            atomic_inc(&tally[above / width]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid; bin < BINS; bin += size)
        bins[bin] += tally[bin];
}
