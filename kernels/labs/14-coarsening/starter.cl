// Each group writes the sum of the squares of its GROUP * ITEMS
// elements.
kernel void sum_of_squares(global const float *in, global float *partial,
                           int n)
{
    local float sums[GROUP];

    int lid = get_local_id(0);
    int first = get_group_id(0) * GROUP * ITEMS;

    // TODO: add the squares of this work-item's ITEMS elements.

    // TODO: add the work-items' sums in a tree, and store the result.
}
