// infers: next=[1] fixed
kernel void append_odd(global const int *x, global int *list, global int *next, int fixed, int n)
{
    const int i = get_global_id(0);
    if (i < fixed) {
        list[i] = x[i];
    } else if (i < n && x[i] % 2 != 0) {
        const int place = atomic_inc(next);
        if (place < n)
            list[place] = x[i];
    }
}
