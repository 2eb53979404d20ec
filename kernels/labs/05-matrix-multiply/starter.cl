// c = a * b, where a is rows by inner, b is inner by cols, and c is
// rows by cols. Each work-item computes one element of c.
kernel void matmul(global const float *a,
                   global const float *b,
                   global float *c,
                   int rows, int inner, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);

    // TODO: guard the row and the column.
    // TODO: sum the products of a row of a and a column of b.
    // TODO: store the sum.
}
