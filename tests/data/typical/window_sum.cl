// breaks: line[l + k] => line[l + k + 1] => uninitialized
kernel void window_sum(global const float *in, global float *out, local float *line, int width, int reach)
{
    const int x = get_global_id(0), l = get_local_id(0) + reach, size = get_local_size(0);
    line[l] = in[min(x, width - 1)];
    if (l < 2 * reach) {
        line[l - reach] = in[clamp(x - reach, 0, width - 1)];
        line[l + size] = in[min(x + size, width - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= width)
        return;
    float sum = 0;
    for (int k = -reach; k <= reach; k++)
        sum += line[l + k];
    out[x] = sum;
}
