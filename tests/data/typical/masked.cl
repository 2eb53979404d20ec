// expect: out=[n] done[i] ? 0 : 7
// breaks: out[i] => out[i - 1] => out-of-bounds
// with: --arg 'done=[n] i % 2'
kernel void fill_open(global const char *done, global int *out, int n)
{
    const int i = get_global_id(0);
    if (i < n && !done[i])
        out[i] = 7;
}
