// infers: local=64, 1
// expect: out=[h, w] in[i ^ 1]
kernel void swap_pairs(global const int *in, global int *out, local int *row, int w, int h)
{
    const int at = get_global_id(1) * w + get_global_id(0);
    row[get_local_id(0)] = in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = row[get_local_id(0) ^ 1];
}
