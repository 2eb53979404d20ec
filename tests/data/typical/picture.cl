// with: --arg 'in=[5, 7] i'
// infers: w=cols(in)
// expect: out=[5, 7] in[row * 7 + min(col + 1, 6)]
// breaks: x >= w => x > w => out-of-bounds
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void shift(read_only image2d_t in, write_only image2d_t out, int w, int h)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    write_imageui(out, (int2)(x, y), read_imageui(in, edge, (int2)(x + 1, y)));
}
