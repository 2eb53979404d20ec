// Each group adds up its part of x, halving the number of terms at
// every step. The group's size must be a power of two.
kernel void reduction(global const float *x,
                      global float *sums,
                      local float *terms,
                      int n)
{
    int i = get_global_id(0);
    int me = get_local_id(0);
    terms[me] = i < n ? x[i] : 0.0f;

    for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            terms[me] += terms[me + width];
    }
    if (me == 0)
        sums[get_group_id(0)] = terms[0];
}
