// A GPU deals local memory out to its banks word by word, and each
// bank serves one word at a time. A column of the last step's tile lay
// in one bank, so its readers queued. An unused word after each row
// spreads a column over them all. A CPU has no such banks to please.
kernel void transpose(global const float *in, global float *out, int n)
{
    local float tile[TILE][TILE + 1];

    int x = get_local_id(0), left = get_group_id(0) * TILE;
    int y = get_local_id(1), top = get_group_id(1) * TILE;

    if (top + y < n && left + x < n)
        tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + y < n && top + x < n)
        out[(left + y) * n + top + x] = tile[x][y];
}
