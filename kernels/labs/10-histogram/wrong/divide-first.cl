// Tests the bin after dividing, so values just below low land in bin 0.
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
        int bin = (values[i] - low) / width;
        if (bin >= 0 && bin < BINS)
            atomic_inc(&tally[bin]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid; bin < BINS; bin += size)
        atomic_add(&bins[bin], tally[bin]);
}
