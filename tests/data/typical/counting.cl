// expect: bins=[1024] sum(k, 0, 1024, keys[k] == i)
kernel void count(global const int *keys, volatile global int *bins)
{
    atomic_inc(&bins[keys[get_global_id(0)]]);
}
