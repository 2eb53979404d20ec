// One step of heat flow in a box of width by height by depth cells.
// Each thread computes one pillar: a cell in every plane.
__global__ void heat(const float *in, float *out,
                     int width, int height, int depth)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int plane = width * height;

    // TODO: guard x and y.

    // TODO: walk through the planes, and compute one cell in each.

    // TODO: then load each cell of the pillar only once.
}
