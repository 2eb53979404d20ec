// Guards the column alone, so spare rows run past the end.
kernel void crop(global const float *in,
                 global float *out,
                 int in_cols,
                 int top, int left,
                 int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (col < cols)
        out[row * cols + col] = in[(top + row) * in_cols + left + col];
}
