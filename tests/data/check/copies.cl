// Cases of Checking.FindsWhatTheCasesSay; bounds.cl explains the comments.

// check: --global 4 --local 4 --arg y=[4]
kernel void changes_the_source(global int *y)
{
    local int row[4];
    row[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t out = async_work_group_copy(y, row, 4, 0); // finds race: a copy by group 0 reads row[0]
    row[get_local_id(0)] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    wait_group_events(1, &out);
}

// check: --global 4 --local 4 --arg x=[8] --arg y=[4]
kernel void reads_the_target_before_a_barrier(global const int *x, global int *y)
{
    local int row[4];
    event_t in = async_work_group_strided_copy(row, x, 4, 2, 0);
    y[get_local_id(0)] = row[get_local_id(0)]; // finds race: a copy by group 0 writes
    barrier(CLK_LOCAL_MEM_FENCE);
    wait_group_events(1, &in);
}

// check: --global 4 --local 4 --arg x=[4] --arg y=[4]
kernel void copies_a_copy(global const int *x, global int *y)
{
    local int row[4];
    event_t both = async_work_group_copy(row, x, 4, 0);
    both = async_work_group_copy(y, row, 4, both); // finds race: which a copy by group 0 writes
    wait_group_events(1, &both);
}

// check: --global 4 --local 4 --arg x=[16] --arg y=[4]
kernel void double_buffering(global const int *x, global int *y)
{
    local int rows[2][4];
    event_t next = async_work_group_copy(rows[0], x, 4, 0);
    for (int round = 0; round < 4; ++round) {
        wait_group_events(1, &next);
        if (round < 3)
            next = async_work_group_copy(rows[(round + 1) % 2], x + 4 * (round + 1), 4, 0);
        y[get_local_id(0)] += rows[round % 2][3 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// check: --global 4 --local 4 --arg y=[4]
kernel void atomic_in_the_next_row(global int *y)
{
    local int bins[2][3];
    if (get_local_id(0) == 0)
        bins[0][0] = bins[0][1] = bins[0][2] = bins[1][0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_local_id(0)] = atomic_add(&bins[0][get_local_id(0)], 2); // finds out-of-bounds: the index 3
}

// check: --global 8 --local 8 --arg sum=[1]
kernel void retries_without_a_lock(volatile global int *sum)
{
    int seen;
    do
        seen = *sum;
    while (atomic_cmpxchg(sum, seen, seen + 2) != seen);
}

// check: --global 4 --local 4 --arg slots=[8]
kernel void probes_for_a_free_slot(global int *slots)
{
    int at = 0;
    while (atomic_cmpxchg(&slots[at], 0, 1 + get_global_id(0)) != 0)
        ++at;
}
