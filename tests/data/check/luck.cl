// Cases of Checking.FindsWhatTheCasesSay; bounds.cl explains the comments. Every input here is constant.

// check: --global 8 --local 8 --arg 'x=[8] 3' --arg last=[1]
kernel void equal_by_luck(global const int *x, global int *last)
{
    int mine = 2 * x[get_global_id(0)];
    last[0] = mine; // finds race: equal only because of this particular input
}

// check: --global 8 --local 4 --arg 'x=[8] 3' --arg total=[1]
int sum_of(local const int *four)
{
    return four[0] + four[1] + four[2] + four[3];
}

kernel void equal_sums_of_two_groups(global const int *x, global int *total)
{
    local int shared[4];
    shared[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        total[0] = sum_of(shared); // finds race: of another group also writes
}

// check: --global 8 --local 4 --arg 'x=[8] 3' --arg total=[2]
kernel void all_store_their_groups_sum(global const int *x, global int *total)
{
    local int shared[4];
    int value = x[get_global_id(0)];
    shared[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = sum_of(shared);
    total[get_group_id(0)] = value;
}

// check: --global 8 --local 4 --arg 'x=[8] 3' --arg y=[4] --arg n=5
kernel void launch_wide_values(global const int *x, global int *y, int n)
{
    y[0] = n * 2;
    y[1] = x[n] + get_global_size(0);
    if (x[get_global_id(0)] > 0)
        y[2] = 1;
}

// check: --global 8 --local 8 --arg 'x=[8] 3' --arg seen=[4] --arg copy=[4] --arg table=[4]
kernel void the_place_decides_the_value(global const int *x, global int *seen, global int *copy, global const int *table)
{
    int key = x[get_global_id(0)];
    seen[key] = key;
    copy[key] = table[key];
}

// check: --global 8 --local 8 --arg 'x=[8] 3' --arg y=[1] --arg table=[4]
kernel void one_entry_by_luck(global const int *x, global int *y, global const int *table)
{
    y[0] = table[x[get_global_id(0)]]; // finds race: equal only because of
}

// check: --global 8 --local 8 --arg 'x=[8] 3' --arg y=[1] --arg n=5
kernel void one_choice_by_luck(global const int *x, global int *y, int n)
{
    y[0] = x[get_global_id(0)] > 0 ? n : -n; // finds race: equal only because of
}

// check: --global 4 --local 4 --arg 'x=[6] 3' --arg y=[4]
kernel void overlapping_halos(global const float4 *x, global float4 *y)
{
    local float4 tile[6];
    for (int j = get_local_id(0); j < get_local_id(0) + 3; ++j)
        tile[j] = x[j];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_local_id(0)] = tile[get_local_id(0) + 2];
}
