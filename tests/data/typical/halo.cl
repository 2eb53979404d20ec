// infers: line=[local_x + 2]
// expect: out=[n] in[min(i + 1, n - 1)] - in[max(i - 1, 0)]
kernel void slope(global const float *in, global float *out, local float *line, int n)
{
    const int i = get_global_id(0), own = get_local_id(0) + 1;
    line[own] = in[i];
    if (own == 1)
        line[0] = in[max(i - 1, 0)];
    if (own == get_local_size(0))
        line[own + 1] = in[min(i + 1, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = line[own + 1] - line[own - 1];
}
