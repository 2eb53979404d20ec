// For each element, counts the smaller ones in its section of GROUP
// elements. One work-group handles one section.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    int i = get_global_id(0);

    // TODO: copy the section into a tile in local memory.
    // TODO: wait until the whole group has done so.
    // TODO: count the smaller values in the tile, and write out[i].
}
