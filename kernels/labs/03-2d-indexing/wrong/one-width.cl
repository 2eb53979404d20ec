// Steps through the rows of the input by the width of the output.
kernel void crop(global const float *in,
                 global float *out,
                 int in_cols,
                 int top, int left,
                 int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;
    out[row * cols + col] = in[(top + row) * cols + left + col];
}
