// One layer of the network: each work-item orders one pair that is `gap`
// apart. Runs of `run` elements are sorted up and down in turn.
kernel void compare_pairs(global int *keys, int run, int gap)
{
    int pair = get_global_id(0);
    int low = pair / gap * 2 * gap + pair % gap, high = low + gap;
    bool upwards = (low & run) == 0;
    int a = keys[low], b = keys[high];
    keys[low] = upwards ? min(a, b) : max(a, b);
    keys[high] = upwards ? max(a, b) : min(a, b);
}
