// y = matrix * x, where the matrix is stored in compressed sparse rows.
// Each work-item computes one element of y.
kernel void sparse_product(global const int *starts,
                           global const int *columns,
                           global const float *values,
                           global const float *x, global float *y,
                           int rows)
{
    int row = get_global_id(0);

    // TODO: guard the row, and find where its entries lie.

    // TODO: add up their products with x, and store the sum.
}
