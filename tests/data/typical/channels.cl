// expect: grey=[1024] (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3
kernel void to_grey(global const uchar *rgb, global uchar *grey)
{
    int p = get_global_id(0);
    grey[p] = (rgb[3 * p] + rgb[3 * p + 1] + rgb[3 * p + 2]) / 3;
}
