// The side of a group's tile with its halo.
#define SIDE (TILE + 2 * RADIUS)

// The weight of the pixel that is dx columns and dy rows from the
// centre. The weights from -RADIUS to RADIUS add up to 1.
float weight(int dx, int dy)
{
    const int peak = RADIUS + 1;
    return (float)((peak - abs(dx)) * (peak - abs(dy)))
           / (peak * peak * peak * peak);
}

kernel void convolve(global const float *in, global float *out,
                     int width, int height)
{
    local float patch[SIDE][SIDE];

    int col = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);

    // TODO: fill patch with the group's tile and its halo.

    // TODO: add up the weighted neighbours, reading only patch.

    // TODO: store the sum, if this work-item is inside the picture.
}
