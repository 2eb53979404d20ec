// expect: count=[1] sum(k, 0, n, x[k] < 0)
// breaks: atomic_inc(count) => count[0]++ => race
kernel void keep_negative(global const int *x, global int *kept, global int *count, int n)
{
    const int i = get_global_id(0);
    if (i < n && x[i] < 0)
        kept[atomic_inc(count)] = x[i];
}
