// infers: local=256
// expect: sums=[count(sums)] sum(k, 256 * i, 256 * i + 256, x[k])
#define STEP(gap) barrier(CLK_LOCAL_MEM_FENCE); if (l < gap) part[l] += part[l + gap];
kernel void total(global const int *x, global int *sums, local int *part)
{
    const int l = get_local_id(0);
    part[l] = x[get_global_id(0)];
    STEP(128) STEP(64) STEP(32) STEP(16) STEP(8) STEP(4) STEP(2) STEP(1)
    if (l == 0)
        sums[get_group_id(0)] = part[0];
}
