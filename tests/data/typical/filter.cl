// expect: out=[height, width] in[i] * sum(k, 0, 9, filter[k])
kernel void weigh(global const float *in, global float *out, constant float *filter, int width, int height, int filterSize)
{
    int x = get_global_id(0), y = get_global_id(1), r = filterSize / 2;
    for (int j = -r; j <= r; ++j)
        for (int i = -r; i <= r; ++i)
            out[y * width + x] = (j + i > -2 * r ? out[y * width + x] : 0) + in[y * width + x] * filter[(j + r) * filterSize + i + r];
}
