// Each kernel is run on the simulator, with the flags in the comment before it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// run: --options=-cl-std=CL3.0 --global 64 --local 64 --arg out=[64] --expect 'out=[64] (i / 32 * 1024 + 496) + i % 32 + (i / 32 * 32 + 3) + 32'
kernel void sub_groups(global int *out)
{
    int i = get_global_id(0);
    out[i] = sub_group_reduce_add(i) + sub_group_scan_exclusive_add(1) + sub_group_broadcast(i, 3) + get_sub_group_size();
}

// run: --options=-cl-std=CL3.0 --global 96 --local 48 --arg out=[96] --expect 'out=[96] (i / 48 * 48 + 47) + (i % 48 + 1) + 1'
kernel void work_groups(global float *out)
{
    float i = get_global_id(0);
    out[(int)i] = work_group_reduce_max(i) + work_group_scan_inclusive_add(1) + (work_group_any(get_local_id(0) == 7) != 0);
}

// run: --options=-cl-std=CL3.0 --global 64 --local 8 --arg count=0,0 --expect count=64,63
kernel void atomics(global atomic_int *count)
{
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_device);
    atomic_fetch_max(count + 1, (int)get_global_id(0));
}

void add(int *to, int value)
{
    *to += value;
}

global int base = 7;

// run: --options=-cl-std=CL3.0 --global 8 --local 8 --arg out=[8] --expect 'out=[8] 9'
kernel void generic_pointers(global int *out)
{
    int own = base;
    add(&own, 2);
    add(out + get_global_id(0), own);
}

// run: --options=-cl-std=CL3.0 --global 10 --local 4 --arg out=[10] --expect 'out=[10] i < 8 ? 44 : 42'
kernel void partial_groups(global int *out)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 10 * get_enqueued_local_size(0) + get_local_size(0);
}

// run: --options=-cl-std=CL3.0 --global 8 --local 8 --arg 'x=[8] i * 0.5' --expect 'x=[8] i * 0.5 + 1'
kernel void halves(global half *x)
{
    half v = x[get_global_id(0)];
    x[get_global_id(0)] = sqrt(v * v) + 1.0h;
}
