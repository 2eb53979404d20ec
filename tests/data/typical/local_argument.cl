// infers: partial=[ceil_div(length, local_x)]
// expect: partial=[length / 64] sum(k, i * 64, i * 64 + 64, data[k])
kernel void total(global const unsigned int *data, local unsigned int *scratch, const int length, global unsigned int *partial)
{
    int lid = get_local_id(0);
    scratch[lid] = data[get_global_id(0)];
    for (int offset = get_local_size(0) >> 1; offset > 0; offset >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < offset)
            scratch[lid] += scratch[lid + offset];
    }
    if (lid == 0)
        partial[get_group_id(0)] = scratch[0];
}
