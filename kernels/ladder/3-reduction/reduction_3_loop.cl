// A tree is a slow way to add: it takes a barrier at every level. So
// only GROUPS groups are launched, however large n is, and a work-item
// adds up its share in a register first. The long stride keeps a GPU's
// neighbours on neighbouring elements, but is hard on a CPU's cache.
// GROUP must be a power of two.
kernel void reduction(global const uint *x, global uint *total, int n)
{
    local uint terms[GROUP];

    uint sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += x[i];

    int me = get_local_id(0);
    terms[me] = sum;

    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            terms[me] += terms[me + width];
    }
    if (me == 0)
        atomic_add(total, terms[0]);
}
