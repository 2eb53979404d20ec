// A group turns its tile in local memory, so that both its reads and
// its writes of global memory run along rows. A CPU has no separate
// local memory: there this is one more copy, and may gain nothing.
kernel void transpose(global const float *in, global float *out, int n)
{
    local float tile[TILE][TILE];

    int x = get_local_id(0), left = get_group_id(0) * TILE;
    int y = get_local_id(1), top = get_group_id(1) * TILE;

    if (top + y < n && left + x < n)
        tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + y < n && top + x < n)
        out[(left + y) * n + top + x] = tile[x][y];
}
