// breaks: partner > i => partner != i => race
kernel void exchange(global int *keys, int distance, int run)
{
    const int i = get_global_id(0), partner = i ^ distance;
    if (partner > i && (keys[i] > keys[partner]) == ((i & run) == 0)) {
        const int own = keys[i];
        keys[i] = keys[partner];
        keys[partner] = own;
    }
}
