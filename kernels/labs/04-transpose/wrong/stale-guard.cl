// Moves an element of a patch, but still guards the global ids.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    int left = get_group_id(0) * 32, top = get_group_id(1) * 8;
    int lane = get_local_id(0), sub = get_local_id(1);
    int col = left + sub * 4 + lane % 4;
    int row = top + lane / 4;
    if (get_global_id(1) < rows && get_global_id(0) < cols)
        out[col * rows + row] = in[row * cols + col];
}
