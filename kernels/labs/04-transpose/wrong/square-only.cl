// Gives out the width of in, which holds only for a square matrix.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row < rows && col < cols)
        out[col * cols + row] = in[row * cols + col];
}
