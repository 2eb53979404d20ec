// Each group adds up its part of `in`, and leaves one sum in `out`. No
// barrier reaches across groups, so adding those takes another launch.
kernel void sum_groups(global const float *in, global float *out,
                       local float *terms, int count)
{
    int i = get_global_id(0), me = get_local_id(0);
    terms[me] = i < count ? in[i] : 0.0f;
    for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            terms[me] += terms[me + width];
    }
    if (me == 0)
        out[get_group_id(0)] = terms[0];
}
