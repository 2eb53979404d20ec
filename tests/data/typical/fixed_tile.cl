// expect: out=[1024] in[i / 128 * 128 + 127 - i % 128]
#define GROUP 128
kernel void reverse_groups(global const int *in, global int *out)
{
    local int tile[GROUP];
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[GROUP - 1 - get_local_id(0)];
}
