// breaks: y == side - 1 => y == side => out-of-bounds
kernel void smooth_inside(global const float *in, global float *out, int side)
{
    const int x = get_global_id(0), y = get_global_id(1), i = y * side + x;
    if (y == 0 || y == side - 1)
        out[i] = in[i];
    else
        out[i] = in[i - side] + in[i + side];
}
