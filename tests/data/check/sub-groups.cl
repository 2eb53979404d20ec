// Faults in OpenCL C 2.0 and 3.0, and right kernels that look like them.

// check: --options=-cl-std=CL3.0 --global 64 --local 64 --arg out=[64]
kernel void waits_for_its_sub_group(global int *out)
{
    local int cells[64];
    cells[get_local_id(0)] = 1;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = cells[get_local_id(0) ^ 1];
}

// check: --options=-cl-std=CL3.0 --global 64 --local 64 --arg out=[64]
kernel void waits_only_for_its_sub_group(global int *out)
{
    local int cells[64];
    cells[get_local_id(0)] = 1;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = cells[get_local_id(0) ^ 32]; // finds race: cells[
}

// check: --options=-cl-std=CL2.0 --global 32 --local 32 --arg out=[32]
kernel void reduces_in_a_branch(global int *out)
{
    if (get_local_id(0) < 5)
        out[get_local_id(0)] = sub_group_reduce_add(1); // finds warp: work-item 5 of the same sub-group
}

// check: --options=-cl-std=CL2.0 --global 8 --local 8 --arg out=[8]
kernel void writes_past_the_end_through_a_generic_pointer(global int *out)
{
    int *cell = out + get_global_id(0) + 1;
    *cell = 1; // finds out-of-bounds: out[8]
}

// check: --options=-cl-std=CL2.0 --global 64 --local 8 --arg count=0
kernel void counts_atomically(global atomic_int *count)
{
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_device);
}
