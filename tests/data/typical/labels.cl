// expect: first=[n] x[2 * i] > 0 ? 0 : x[2 * i + 1] > 0 ? 1 : 2
kernel void first_positive(global const int *x, global int *first, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    int k = 0;
    for (; k < 2; k++) {
        if (x[2 * i + k] > 0)
            goto found;
    }
found:
    first[i] = k;
}
