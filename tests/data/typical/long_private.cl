// infers: local=64
kernel void recall(global const int *at, global int *out)
{
    int table[4096];
    const int i = get_global_id(0);
    table[i] = i;
    table[4095] = 1;
    out[i] = table[at[i] > 0 ? i : 4095];
}
