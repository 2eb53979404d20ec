// Cases of Checking.FindsWhatTheCasesSay; bounds.cl explains the comments.

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void float_past_the_edge(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    y[0] = read_imagef(picture, how, (float2)(4.25f, 1)).x; // finds out-of-bounds: at x = 4.25
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void normalized_past_the_edge(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
    y[0] = read_imagef(picture, how, (float2)(0.5f, -0.25f)).x; // finds out-of-bounds: at y = -0.25
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void float_inside(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    y[0] = read_imagef(picture, how, (float2)(3.75f, 0)).x;
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void float_repeated(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    y[0] = read_imagef(picture, how, (float2)(7.5f, -2)).x;
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void integers_normalized(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    y[0] = read_imagef(picture, how, (int2)1).x; // finds other: integer coordinates and a normalized sampler
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void integers_filtered(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    y[0] = read_imagef(picture, how, (int2)1).x; // finds other: integer coordinates and a sampler that filters
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void integers_repeated(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    y[0] = read_imagef(picture, how, (int2)1).x; // finds other: integer coordinates and a sampler that repeats
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void repeats_pixels(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
    y[0] = read_imagef(picture, how, (float2)1).x; // finds other: repeats but is not normalized
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void filters_integers(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    y[0] = read_imageui(picture, how, (float2)1).x; // finds other: its pixels are integers
}

// check: --global 1 --arg picture=[4,4] --arg y=[1]
kernel void infinite_coordinate(read_only image2d_t picture, global float *y)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    y[0] = read_imagef(picture, how, (float2)INFINITY).x; // finds other: infinite or NaN
}

// check: --global 1 --arg picture=[4,4] --arg y=[1] --format 'picture=rgba unsigned_int8'
kernel void wrong_function(read_only image2d_t picture, global float *y)
{
    y[0] = read_imagef(picture, (int2)1).x; // finds other: does not suit its format
}

// check: --global 4,4 --arg from=[4,4] --arg to=&from
kernel void in_place(read_only image2d_t from, write_only image2d_t to)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, at.yx) + 1); // finds other: 'from' and 'to' are one image
}
