// What is left is the wait for memory: the last loop asked for one word
// and waited for it. Here a work-item asks for ITEMS vectors of four at
// once, which puts enough bytes on their way to keep the memory busy.
// GROUP must be a power of two.
kernel void reduction(global const uint *x, global uint *total, int n)
{
    local uint terms[GROUP];

    // A buffer's start is aligned for any vector.
    global const uint4 *fours = (global const uint4 *)x;
    int me = get_local_id(0);
    int first = get_group_id(0) * GROUP * ITEMS + me;

    uint4 sums = 0;
    #pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
        int v = first + k * GROUP;
        sums += v < n / 4 ? fours[v] : (uint4)0;
    }
    // The few elements that do not fill a vector.
    if (first < n % 4)
        sums.x += x[n - 1 - first];
    terms[me] = sums.x + sums.y + sums.z + sums.w;

    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            terms[me] += terms[me + width];
    }
    if (me == 0)
        atomic_add(total, terms[0]);
}
