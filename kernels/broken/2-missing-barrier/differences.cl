// Each work-item subtracts its left neighbour's element, which it takes
// from local memory. A CPU runs a group's work-items in order, so the
// neighbour is always there first. A GPU makes no such promise.
kernel void differences(global const float *x, global float *y)
{
    local float tile[GROUP];
    int i = get_global_id(0);
    int me = get_local_id(0);

    tile[me] = x[i];
    float left = me > 0 ? tile[me - 1] : i > 0 ? x[i - 1] : 0;
    y[i] = tile[me] - left;
}
