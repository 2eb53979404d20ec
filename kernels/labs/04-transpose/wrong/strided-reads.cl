// Writes along a row, which only moves the stride to the reads.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    if (i < rows * cols)
        out[i] = in[i % rows * cols + i / rows];
}
