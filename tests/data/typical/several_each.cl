// infers: global=side, side / 2
// expect: out=[side, side] 2 * in[i]
kernel void twice(global const float *in, global float *out, int side)
{
    local float tile[8][8];
    const int u = get_local_id(0), v = get_local_id(1);
    const int x = 8 * get_group_id(0) + u, y = 8 * get_group_id(1) + v;
    for (int part = 0; part < 2; ++part)
        tile[v + 4 * part][u] = in[(y + 4 * part) * side + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int part = 0; part < 2; ++part)
        out[(y + 4 * part) * side + x] = 2 * tile[v + 4 * part][u];
}
