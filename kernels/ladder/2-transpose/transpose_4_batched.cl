// With one element each, a group spends its life waiting for a single
// load. Here a group is only ROWS high and each work-item moves several
// elements, whose loads are all on their way together. It also lets the
// tile outgrow the group, for longer runs of addresses on both sides.
kernel __attribute__((reqd_work_group_size(TILE, ROWS, 1)))
void transpose(global const float *in, global float *out, int n)
{
    local float tile[TILE][TILE + 1];

    // Groups that start together write side by side.
    int x = get_local_id(0), top = get_group_id(0) * TILE;
    int y = get_local_id(1), left = get_group_id(1) * TILE;

    // Past the edge, read the edge again: with no branch between them,
    // no load waits for the one before. Those values are never written.
    int col = min(left + x, n - 1);
    #pragma unroll
    for (int r = 0; r < TILE; r += ROWS)
        tile[y + r][x] = in[min(top + y + r, n - 1) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);

    #pragma unroll
    for (int r = 0; r < TILE; r += ROWS)
        if (left + y + r < n && top + x < n)
            out[(left + y + r) * n + top + x] = tile[x][y + r];
}
