// Every work-item adds its element to the total. The atomic keeps that
// right, but they all queue for one address. The terms are integers so
// that every order of adding them gives exactly the same total.
kernel void reduction(global const uint *x, global uint *total, int n)
{
    int i = get_global_id(0);
    if (i < n)
        atomic_add(total, x[i]);
}
