// infers: local=32, 2
// infers: out=[side, side]
// expect: out=[side, side] 32
__attribute__((reqd_work_group_size(32, 2, 1))) kernel void width(global int *out, int side)
{
    __builtin_assume(side > 0);
    out[get_global_id(1) * side + get_global_id(0)] = get_local_size(0);
}
