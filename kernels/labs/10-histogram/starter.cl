// Counts the values into BINS bins, each `width` wide, from `low` on.
// Values outside all bins are not counted. `bins` starts as zeros.
kernel void histogram(global const int *values, global int *bins,
                      int n, int low, int width)
{
    local int tally[BINS];

    int i = get_global_id(0);
    int lid = get_local_id(0), size = get_local_size(0);

    // TODO: clear the group's tally.

    // TODO: count this work-item's value in it.

    // TODO: add the tally to bins.
}
