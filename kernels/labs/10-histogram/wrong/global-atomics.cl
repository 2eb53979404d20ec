// Right, but every value takes an atomic in global memory.
kernel void histogram(global const int *values, global int *bins,
                      int n, int low, int width)
{
    int i = get_global_id(0);
    if (i < n) {
        int above = values[i] - low;
        if (above >= 0 && above < BINS * width)
            atomic_inc(&bins[above / width]);
    }
}
