// Merges the sorted arrays a and b into out. There is one work-item for
// each of the na + nb elements.
kernel void merge(global const int *a, global const int *b, global int *out,
                  int na, int nb)
{
    int i = get_global_id(0);

    // TODO: choose this work-item's element, from a or from b.

    // TODO: count the elements of the other array that come before it.

    // TODO: store the element at its place.
}
