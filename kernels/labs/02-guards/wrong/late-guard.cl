// Guards the write, but has already read outside the input.
kernel void changes(global const float *in,
                    global float *out,
                    int n)
{
    int i = get_global_id(0);
    float change = in[i] - in[i - 1];
    if (i < n)
        out[i] = i == 0 ? 0.0f : change;
}
