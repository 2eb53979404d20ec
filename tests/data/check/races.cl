// Cases of Checking.FindsWhatTheCasesSay; bounds.cl explains the comments.

// check: --global 8 --local 8 --arg x=[8]
kernel void wrong_fence(global int *x)
{
    local int shared[8];
    shared[get_local_id(0)] = get_local_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    x[get_local_id(0)] = shared[7 - get_local_id(0)]; // finds race: the barrier between them has the wrong flags
}

// check: --global 8 --local 8 --arg x=[8]
kernel void right_fence(global int *x)
{
    local int shared[8];
    shared[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_local_id(0)] = shared[7 - get_local_id(0)];
}

// check: --global 8 --local 4 --arg x=[8] --arg y=[8]
kernel void barrier_across_groups(global int *x, global int *y)
{
    x[get_global_id(0)] = 1 + get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    y[get_global_id(0)] = x[(get_global_id(0) + 4) % 8]; // finds race: of another group
}

// Oclgrind gives these two groups the same index.
// check: --global 2,2 --local 1,1 --arg x=[4]
kernel void groups_on_a_diagonal(global int *x)
{
    x[get_global_id(0) + get_global_id(1)] = 1 + get_global_id(0); // finds race: x[1]
}

// check: --global 64 --local 8 --arg flag=[1]
kernel void all_write_the_same(global int *flag)
{
    flag[0] = 1;
}

// check: --global 64 --local 8 --arg sum=[1]
kernel void atomics(global int *sum)
{
    atomic_add(sum, get_global_id(0));
}

// check: --global 16 --local 8 --arg sum=[1]
kernel void atomics_and_a_reset(global int *sum)
{
    if (get_global_id(0) == 0)
        sum[0] = 0;
    atomic_inc(sum); // finds race: atomically updates sum[0]
}

// check: --global 16 --local 8 --arg bytes=[16]
kernel void neighbouring_bytes(global uchar *bytes)
{
    bytes[get_global_id(0)] = get_global_id(0);
}

// check: --global 4 --local 4 --arg v=[1]
kernel void a_component_each(global float4 *v)
{
    ((global float *)v)[get_global_id(0)] = get_global_id(0);
}

// check: --global 8 --local 8 --arg x=[8] --arg y=&x
kernel void one_buffer_twice(global const int *x, global int *y)
{
    y[get_global_id(0)] = x[7 - get_global_id(0)] + 1; // finds race: with no barrier between them
}

// check: --global 8 --local 8 --arg x=[8] --arg y=[8]
kernel void asynchronous_copy(global const int *x, global int *y)
{
    local int shared[8];
    event_t copied = async_work_group_copy(shared, x, 8, 0);
    wait_group_events(1, &copied);
    y[get_local_id(0)] = shared[7 - get_local_id(0)];
}

// check: --global 8 --local 8 --arg x=[8]
kernel void early_return(global int *x)
{
    if (get_local_id(0) >= 6)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // finds barrier-divergence: only 6 of the group's 8 work-items wait
    x[get_local_id(0)] = 1;
}

// check: --global 16 --local 8 --arg x=[16]
kernel void a_whole_group_returns(global int *x)
{
    if (get_group_id(0) == 1)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = 1;
}

// check: --global 8 --local 8
void wait_here(void)
{
    barrier(CLK_LOCAL_MEM_FENCE); // finds barrier-divergence: another call
}

kernel void one_barrier_by_two_calls()
{
    if (get_local_id(0) < 4)
        wait_here();
    else
        wait_here();
}

// check: --global 8 --local 8
kernel void one_barrier_in_two_rounds()
{
    for (int round = 0; round < 2; ++round) {
        if (get_local_id(0) % 2 == round)
            barrier(CLK_LOCAL_MEM_FENCE); // finds barrier-divergence: another round
    }
}

// check: --global 8 --local 8 --arg x=[8]
kernel void uneven_loops_between_barriers(global int *x)
{
    int step = 0;
    do {
        for (int round = 0; round <= get_local_id(0); ++round) {
            if (round == 0)
                wait_here();
            x[get_local_id(0)] += round;
        }
    } while (++step < 3);
}

// check: --global 8 --local 8 --arg x=[8] --arg y=[8]
kernel void a_wait_is_no_barrier(global const int *x, global int *y)
{
    local int copied[8], own[8];
    own[get_local_id(0)] = get_local_id(0);
    event_t copy = async_work_group_copy(copied, x, 8, 0);
    wait_group_events(1, &copy);
    y[get_local_id(0)] = copied[0] + own[7 - get_local_id(0)]; // finds race: with no barrier between them
}

// check: --global 8 --local 8 --arg x=[8] --arg y=[8]
kernel void reads_before_the_wait(global const int *x, global int *y)
{
    local int copied[8];
    event_t copy = async_work_group_copy(copied, x, 8, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_local_id(0)] = copied[get_local_id(0)]; // finds race: a copy by group 0
    wait_group_events(1, &copy);
}
