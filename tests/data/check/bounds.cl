// Each kernel here is a case of Checking.FindsWhatTheCasesSay. "check:" gives its flags, and "finds" a finding on that
// line: its kind, and words of its message.

// check: --global 8 --arg x=[8]
kernel void before_the_start(global int *x, global int *y)
{
    y[get_global_id(0)] = x[(int)get_global_id(0) - 1]; // finds out-of-bounds: work-item 0 reads x[-1], before
}

// check: --global 1 --arg x=[6]
kernel void half_a_vector(global float *x)
{
    vstore4((float4)1, 1, x); // finds out-of-bounds: past its 6 elements
}

// check: --global 4 --arg x=[4] --offset 1
kernel void with_an_offset(global int *x)
{
    x[get_global_id(0)] = 1; // finds out-of-bounds: work-item 4 writes x[4]
}

// check: --global 8 --local 8 --arg x=[8]
kernel void into_the_next_row(global int *x)
{
    local int tile[3][7];
    tile[0][get_local_id(0)] = 1; // finds out-of-bounds: writes tile with the index 7
}

// check: --global 8 --local 8 --arg shared=[4]
kernel void local_argument(local int *shared)
{
    shared[get_local_id(0)] = 1; // finds out-of-bounds: work-item 4 writes shared[4], past its 4
}

// check: --global 5 --arg x=[5]
kernel void private_array(global int *x)
{
    int table[4] = {1, 2, 3, 4};
    x[get_global_id(0)] = table[get_global_id(0)]; // finds out-of-bounds: reads table[4]
}

// check: --global 1 --arg x=null
kernel void null_buffer(global int *x)
{
    x[0] = 1; // finds out-of-bounds: null pointer
}

int last_of(global const int *values, int count)
{
    return values[count];
}

// check: --global 1 --arg x=[3]
kernel void in_bounds_by_a_helper(global int *x)
{
    x[0] = last_of(x, 2);
}

// check: --global 5,4 --arg picture=[4,4]
kernel void past_the_image(write_only image2d_t picture)
{
    write_imagef(picture, (int2)(get_global_id(0), get_global_id(1)), 1); // finds out-of-bounds: at x = 4
}

// check: --global 6 --arg picture=[4,4] --arg x=[6]
kernel void clamped_by_a_sampler(read_only image2d_t picture, global float *x)
{
    const sampler_t clamps = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    x[get_global_id(0)] = read_imagef(picture, clamps, (int2)(get_global_id(0), -1)).x;
}

// check: --global 3 --arg x=[3]
kernel void last_vector_of_three(global float3 *x)
{
    x[get_global_id(0)].z = x[get_global_id(0)].x;
}

// check: --global 5 --arg x=[5]
kernel void past_a_vector(global float *x)
{
    float4 v = 1;
    x[get_global_id(0)] = v[get_global_id(0)]; // finds out-of-bounds: with the index 4
}

// check: --global 2 --arg x=[2] --arg y=[2]
kernel void wraps_round(global int *x, global int *y)
{
    y[get_global_id(0)] = x[(uint)get_global_id(0) - 1]; // finds out-of-bounds: x[4294967295], far past
}
