// One work-item for each element. Neighbours read along a row, which
// is fast, but write down a column, where each value lands in another
// cache line. Swapping the two only moves the trouble to the reads,
// though a narrow, tall group is a good compromise: try the sweep.
kernel void transpose(global const float *in, global float *out, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row < n && col < n)
        out[col * n + row] = in[row * n + col];
}
