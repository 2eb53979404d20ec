// The lanes without a column leave before the shuffles.
kernel void row_sums(global const float *in, global float *out,
                     int rows, int cols)
{
    int lane = get_local_id(0) % 32;
    int row = get_global_id(0) / 32;

    if (row >= rows || lane >= cols)
        return;

    float sum = 0.0f;
    for (int col = lane; col < cols; col += 32)
        sum += in[row * cols + col];

    for (int gap = 16; gap > 0; gap /= 2)
        sum += sub_group_shuffle_down(sum, gap);

    if (lane == 0)
        out[row] = sum;
}
