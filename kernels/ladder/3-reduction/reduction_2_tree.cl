// A group first adds up its own elements in local memory, by folding
// the upper half of its terms onto the lower until one is left. That
// leaves one atomic for each group in place of one for each element.
// GROUP must be a power of two.
kernel void reduction(global const uint *x, global uint *total, int n)
{
    local uint terms[GROUP];

    int i = get_global_id(0), me = get_local_id(0);
    terms[me] = i < n ? x[i] : 0;

    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            terms[me] += terms[me + width];
    }
    if (me == 0)
        atomic_add(total, terms[0]);
}
