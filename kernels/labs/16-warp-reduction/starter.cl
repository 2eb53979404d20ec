// Adds up each row of a matrix. Each sub-group of 32 takes one row.
kernel void row_sums(global const float *in, global float *out,
                     int rows, int cols)
{
    int lane = get_local_id(0) % 32;
    int row = get_global_id(0) / 32;

    // TODO: add this lane's share of the row.

    // TODO: add the 32 lanes' sums with shuffles.

    // TODO: let one lane store the result.
}
