// Guards the flat index, so spare columns spill into the next row.
kernel void crop(global const float *in,
                 global float *out,
                 int in_cols,
                 int top, int left,
                 int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    int i = row * cols + col;
    if (i < rows * cols)
        out[i] = in[(top + row) * in_cols + left + col];
}
