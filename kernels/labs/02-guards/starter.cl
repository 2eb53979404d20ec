// The change from each reading to the next. The first reading has
// none before it, so its change is 0.
kernel void changes(global const float *in,
                    global float *out,
                    int n)
{
    int i = get_global_id(0);

    // TODO: keep the work-items that have no element out of memory.
    // TODO: write out[i]. Element 0 has no left neighbour.
}
