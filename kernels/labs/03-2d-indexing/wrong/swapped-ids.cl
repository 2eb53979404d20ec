// Takes dimension 0 for the row, but the launch has the columns there.
kernel void crop(global const float *in,
                 global float *out,
                 int in_cols,
                 int top, int left,
                 int rows, int cols)
{
    int row = get_global_id(0);
    int col = get_global_id(1);
    if (row >= rows || col >= cols)
        return;
    out[row * cols + col] = in[(top + row) * in_cols + left + col];
}
