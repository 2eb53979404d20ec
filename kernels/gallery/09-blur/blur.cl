// Blurs an image over 3 x 3 pixels in four reads: halfway between
// pixels, a linear sampler gives their average. It also decides what
// lies beyond the edge. Drop a photograph on "in" to try your own.
kernel void blur(read_only image2d_t in, write_only image2d_t out,
                 sampler_t sampler)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 middle = convert_float2(pixel) + 0.5f;

    float4 sum = 0;
    for (float y = -0.5f; y < 1; y += 1) {
        for (float x = -0.5f; x < 1; x += 1)
            sum += read_imagef(in, sampler, middle + (float2)(x, y));
    }
    write_imagef(out, pixel, sum / 4);
}
