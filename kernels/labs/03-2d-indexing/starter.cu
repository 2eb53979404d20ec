// Copies a rectangle of rows by cols elements out of a matrix that is
// in_cols wide. Both matrices are stored row by row.
__global__ void crop(const float *in,
                     float *out,
                     int in_cols,
                     int top, int left,
                     int rows, int cols)
{
    // TODO: find this thread's row and column of out.
    // TODO: guard both.
    // TODO: copy one element.
}
