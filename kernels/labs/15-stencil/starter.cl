// One step of heat flow in a box of width by height by depth cells.
// Each work-item computes one pillar: a cell in every plane.
kernel void heat(global const float *in, global float *out,
                 int width, int height, int depth)
{
    int x = get_global_id(0), y = get_global_id(1);
    int plane = width * height;

    // TODO: guard x and y.

    // TODO: walk through the planes, and compute one cell in each.

    // TODO: then load each cell of the pillar only once.
}
