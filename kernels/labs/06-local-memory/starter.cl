// For each element, counts the smaller ones in its block of GROUP
// elements. One work-group handles one block.
kernel void block_rank(global const int *in,
                       global int *out,
                       int n)
{
    int i = get_global_id(0);

    // TODO: declare a tile in local memory, and copy the block into it.
    // TODO: wait until the whole group has done so.
    // TODO: count the smaller values in the tile, and write out[i].
}
