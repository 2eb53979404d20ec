// Tests i > n, which lets work-item n through.
kernel void changes(global const float *in,
                    global float *out,
                    int n)
{
    int i = get_global_id(0);
    if (i > n)
        return;
    out[i] = i == 0 ? 0.0f : in[i] - in[i - 1];
}
