// c = a * b, where a is rows by inner, and b is inner by cols.
kernel void tiled_multiply(global const float *a,
                           global const float *b,
                           global float *c,
                           int rows, int inner, int cols)
{
    local float from_a[TILE][TILE];
    local float from_b[TILE][TILE];

    int col = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);

    for (int start = 0; start < inner; start += TILE) {
        // TODO: copy one element of a and one of b into the tiles.

        // TODO: add the tiles' products to this work-item's sum.
    }

    // TODO: store the sum, if this work-item is inside c.
}
