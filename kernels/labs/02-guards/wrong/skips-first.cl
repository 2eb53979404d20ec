// Guards work-item 0 away altogether, so out[0] is never written.
kernel void changes(global const float *in,
                    global float *out,
                    int n)
{
    int i = get_global_id(0);
    if (i > 0 && i < n)
        out[i] = in[i] - in[i - 1];
}
