// with: --arg w=40 --arg h=12
// expect: dst=[h, w] row > 0 && row < h - 1 ? src[i - w] + src[i + w] : 0
int here(int w) { return get_global_id(1) * w + get_global_id(0); }
kernel void stencil(global const float *src, global float *dst, int w, int h)
{
    int y = get_global_id(1);
    if (y > 0 && y < h - 1)
        dst[here(w)] = src[here(w) - w] + src[here(w) + w];
}
