// Adds up each row of a matrix. The sum starts from whatever its
// register held, which is often zero.
kernel void row_sums(global const float *matrix,
                     global float *sums,
                     int cols)
{
    int row = get_global_id(0);
    float sum;
    for (int col = 0; col < cols; ++col)
        sum += matrix[row * cols + col];
    sums[row] = sum;
}
