// Transposes a matrix of rows by cols elements. A group of 32 by 8
// work-items moves a tile that is 32 columns wide and 8 rows high.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    int left = get_group_id(0) * 32, top = get_group_id(1) * 8;
    int lane = get_local_id(0), sub = get_local_id(1);

    // Each sub-group takes a patch of 4 columns by 8 rows. It reads 8
    // half sectors and writes 4 whole ones, where a strip of 32 columns
    // would read 4 sectors and write to 32.
    int col = left + sub * 4 + lane % 4;
    int row = top + lane / 4;
    if (row < rows && col < cols)
        out[col * rows + row] = in[row * cols + col];
}
