// Copies a rectangle of rows by cols elements out of a matrix that is
// in_cols wide. Both matrices are stored row by row.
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

    // Each matrix is indexed with its own width.
    out[row * cols + col] = in[(top + row) * in_cols + left + col];
}
