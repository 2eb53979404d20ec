// Mirrors each row of a matrix. This breaks no rule, so Check finds
// nothing; it is only wrong. Choose a wrong cell (F7), ask who wrote it
// (F4), and step back from there.
kernel void mirror(global const float *in, global float *out,
                   int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    int start = row * rows;
    float value = in[start + cols - 1 - col];
    out[row * cols + col] = value;
}
