// Counts values into BINS bins. A group counts in local memory first,
// where atomics are cheap, and then adds its counts to the total.
kernel void histogram(global const uchar *values,
                      global uint *bins,
                      int n)
{
    local uint counts[BINS];
    int me = get_local_id(0), team = get_local_size(0);

    for (int bin = me; bin < BINS; bin += team)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[values[i] * BINS / 256]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = me; bin < BINS; bin += team)
        atomic_add(&bins[bin], counts[bin]);
}
