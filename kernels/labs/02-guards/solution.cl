// The change from each reading to the next. The first reading has
// none before it, so its change is 0.
kernel void changes(global const float *in,
                    global float *out,
                    int n)
{
    int i = get_global_id(0);
    // The launch is rounded up to whole groups, so some work-items
    // have no element.
    if (i >= n)
        return;

    if (i == 0)
        out[i] = 0.0f;
    else
        out[i] = in[i] - in[i - 1];
}
