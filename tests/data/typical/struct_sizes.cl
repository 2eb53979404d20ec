// infers: grid={.rows = 64, .cols = 64, .pitch = 64, .gain = 1.0}
// expect: out=[64, 64] in[i]
typedef struct { int rows, cols, pitch; float gain; } Grid;
kernel void amplify(global const float *in, global float *out, Grid grid)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= (int2)(grid.cols, grid.rows)))
        return;
    out[mad24(at.y, grid.pitch, at.x)] = grid.gain * in[mad24(at.y, grid.pitch, at.x)];
}
