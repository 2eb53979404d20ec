// Takes the next row's first entry too.
kernel void sparse_product(global const int *starts,
                           global const int *columns,
                           global const float *values,
                           global const float *x, global float *y,
                           int rows)
{
    int row = get_global_id(0);

    if (row >= rows)
        return;

    int end = starts[row + 1];
    float sum = 0.0f;
    for (int k = starts[row]; k <= end; ++k)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
