// breaks: width - 1 - x => width - x => out-of-bounds
kernel void mirror(global const float *in, global float *out)
{
    const size_t x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    out[y * width + (width - 1 - x)] = in[y * width + x];
}
