kernel void advance(global const int *from, global int *to, int k)
{
    size_t i = get_global_id(0);
    to[i] = from[i] + k;
}
