// Each group writes the sum of a[i] * b[i] over its own elements.
// GROUP, the size of a group, is a power of two.
kernel void dot_product(global const float *a, global const float *b,
                        global float *partial, int n)
{
    local float sums[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    // TODO: put this work-item's product into sums.

    // TODO: add pairs, round by round, until one sum is left.

    // TODO: let one work-item store it in partial.
}
