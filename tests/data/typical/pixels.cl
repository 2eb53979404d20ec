// expect: green=[height, width] rgb[i * 3 + 1]
kernel void pick(global const uchar *rgb, global uchar *green, int width, int height)
{
    int at = get_global_id(1) * width + get_global_id(0);
    green[at] = rgb[at * 3 + 1];
}
