// One step of heat flow in a box of width by height by depth cells.
// Each thread computes one pillar: a cell in every plane.
__global__ void heat(const float *in, float *out,
                     int width, int height, int depth)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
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

        // The next round needs two of these values again.
        below = here;
        here = above;
        i += plane;
    }
}
