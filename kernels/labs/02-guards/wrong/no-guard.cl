// Lets the spare work-items of the last group run past the end.
kernel void changes(global const float *in,
                    global float *out,
                    int n)
{
    int i = get_global_id(0);
    out[i] = i == 0 ? 0.0f : in[i] - in[i - 1];
}
