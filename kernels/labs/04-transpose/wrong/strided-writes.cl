// Reads along a row, so each lane writes to a sector of its own.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row < rows && col < cols)
        out[col * rows + row] = in[row * cols + col];
}
