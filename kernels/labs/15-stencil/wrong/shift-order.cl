// Overwrites `here` before it is saved as `below`.
kernel void heat(global const float *in, global float *out,
                 int width, int height, int depth)
{
    int x = get_global_id(0), y = get_global_id(1);
    int plane = width * height;

    if (x >= width || y >= height)
        return;

    int i = y * width + x;
    float here = in[i];
    float below = here;
    for (int z = 0; z < depth; ++z) {
        float above = z + 1 < depth ? in[i + plane] : here;
        float left = x > 0 ? in[i - 1] : here;
        float right = x + 1 < width ? in[i + 1] : here;
        float front = y > 0 ? in[i - width] : here;
        float back = y + 1 < height ? in[i + width] : here;
        out[i] = (2 * here + left + right + front + back + below + above) / 8;

        here = above;
        below = here;
        i += plane;
    }
}
