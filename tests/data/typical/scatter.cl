// expect: out=[n] in[n - 1 - i]
kernel void scatter(global const int *in, global const int *to, global int *out, int n)
{
    if (get_global_id(0) < n)
        out[to[get_global_id(0)]] = in[get_global_id(0)];
}
