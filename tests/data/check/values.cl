// Cases of Checking.FindsWhatTheCasesSay; bounds.cl explains the comments.

// check: --global 4 --arg x=[4]
kernel void set_on_one_path(global int *x)
{
    int value;
    if (get_global_id(0) != 2)
        value = 1;
    x[get_global_id(0)] = value; // finds uninitialized: work-item 2 reads value
}

// check: --global 4 --arg x=[4]
kernel void decides_a_branch(global int *x)
{
    int limit;
    if (limit > 3) // finds uninitialized: decides a branch
        x[get_global_id(0)] = 1;
}

// check: --global 8 --local 8 --arg x=[8]
kernel void half_a_tile(global int *x)
{
    local int tile[8];
    if (get_local_id(0) < 4)
        tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_local_id(0)] = tile[get_local_id(0)]; // finds uninitialized: work-item 4 reads tile[4]
}

// check: --global 4 --arg 'sum=[4] noinit'
kernel void adds_to_noinit(global float *sum)
{
    sum[get_global_id(0)] += 1; // finds uninitialized: reads sum[0]
}

typedef struct { char tag; float value; } Padded;

// check: --global 4 --arg 'x=[4] noinit'
kernel void copies_padding(global Padded *x)
{
    Padded made;
    made.tag = 1;
    made.value = 2;
    x[get_global_id(0)] = made;
}

// check: --global 4 --arg x=[4]
kernel void a_component_at_a_time(global float *x)
{
    float4 v;
    v.x = 1;
    v.y = 2;
    x[get_global_id(0)] = v.x + v.y;
}

// check: --global 4 --arg x=[4]
kernel void unset_but_unused(global int *x)
{
    int table[2];
    table[0] = 1;
    int other = table[1];
    x[get_global_id(0)] = table[0];
}

// check: --global 4 --arg x=[4]
kernel void divides_by_zero(global int *x)
{
    x[get_global_id(0)] = 12 / (int)(get_global_id(0) - 3); // finds other: work-item 3 divides an integer by zero
}

// check: --global 1 --arg x=[16]
kernel void misaligned(global char *x)
{
    *(global int *)(x + 1) = 1; // finds other: not aligned
}

// check: --global 1 --arg picture=[1,1] --format 'picture=rgba float'
kernel void forgets_alpha(write_only image2d_t picture)
{
    float4 colour;
    colour.xyz = 1;
    write_imagef(picture, (int2)0, colour); // finds uninitialized: colour.w
}

// check: --global 1 --arg picture=[1,1] --format 'picture=r float'
kernel void needs_only_red(write_only image2d_t picture)
{
    float4 colour;
    colour.x = 1;
    write_imagef(picture, (int2)0, colour);
}

// check: --global 1 --arg x=[4]
kernel void masks_and_shifts_the_unset_away(global uint *x)
{
    uchar4 bytes;
    bytes.xyz = 1;
    x[0] = as_uint(bytes) & 0xFFFFFF;
    x[1] = as_uint(bytes) << 8;
    x[2] = ((char4)(-1, 0, 0, 0) ? bytes : (uchar4)2).w;
    x[3] = shuffle(bytes, (uchar2)(1, 0)).x;
}

// check: --global 1 --arg x=[1]
kernel void shifts_too_little(global uint *x)
{
    uchar4 bytes;
    bytes.xyz = 1;
    x[0] = as_uint(bytes) << 7; // finds uninitialized: bytes.w
}
