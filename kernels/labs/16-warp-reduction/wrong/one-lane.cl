// Lane 0 adds the whole row.
kernel void row_sums(global const float *in, global float *out,
                     int rows, int cols)
{
    int lane = get_local_id(0) % 32;
    int row = get_global_id(0) / 32;

    if (row >= rows)
        return;

    if (lane == 0) {
        float sum = 0.0f;
        for (int col = 0; col < cols; ++col)
            sum += in[row * cols + col];
        out[row] = sum;
    }
}
