// Counts how long each point stays near the origin under z = z² + c.
// Turn Live (F6) on and drag the slider to zoom in.
kernel void mandelbrot(global int *steps, float zoom,
                       float2 centre, int limit)
{
    int col = get_global_id(0), cols = get_global_size(0);
    int row = get_global_id(1), rows = get_global_size(1);

    // Each whole step of zoom halves the width of the picture.
    float pixel = 4.0f / cols * exp2(-zoom);
    float2 c = centre + pixel * (float2)(col - cols / 2, rows / 2 - row);

    float2 z = 0;
    int n = 0;
    for (; n < limit && z.x * z.x + z.y * z.y <= 4; ++n)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    steps[row * cols + col] = n;
}
