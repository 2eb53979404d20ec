// Transposes a matrix through a tile in local memory, so that both
// the reads and the writes of a group run along rows.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    // The extra column spreads a column over all the memory banks.
    local float tile[TILE][TILE + 1];

    int x = get_local_id(0), left = get_group_id(0) * TILE;
    int y = get_local_id(1), top = get_group_id(1) * TILE;

    if (top + y < rows && left + x < cols)
        tile[y][x] = in[(top + y) * cols + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + y < cols && top + x < rows)
        out[(left + y) * rows + top + x] = tile[x][y];
}
