// Copies a rectangle of rows by cols elements out of a matrix that is
// in_cols wide. Both matrices are stored row by row.
kernel void crop(global const float *in,
                 global float *out,
                 int in_cols,
                 int top, int left,
                 int rows, int cols)
{
    // TODO: find this work-item's row and column of out.
    // TODO: guard both.
    // TODO: copy one element.
}
