// infers: y=[rows, cols]
// infers: local=WIDTH
// expect: y=[rows, cols] exp(x[i] - 9.0) / sum(k, 0, cols, exp(x[row * cols + k] - 9.0))
// breaks: barrier(CLK_LOCAL_MEM_FENCE); // The next => // The next => race
// breaks: c < cols; c += WIDTH) y => c <= cols; c += WIDTH) y => out-of-bounds
#define WIDTH 32
float across(local float *part, float own, bool adds)
{
    const int lane = get_local_id(0);
    part[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = WIDTH / 2; gap > 0; gap >>= 1) {
        if (lane < gap)
            part[lane] = adds ? part[lane] + part[lane + gap] : fmax(part[lane], part[lane + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float all = part[0];
    barrier(CLK_LOCAL_MEM_FENCE); // The next call writes it again.
    return all;
}
kernel void softmax(global const float *x, global float *y, int rows, int cols)
{
    local float part[WIDTH];
    x += get_group_id(0) * cols;
    y += get_group_id(0) * cols;
    float top = -INFINITY, total = 0;
    for (int c = get_local_id(0); c < cols; c += WIDTH) top = fmax(top, x[c]);
    top = across(part, top, false);
    for (int c = get_local_id(0); c < cols; c += WIDTH) total += exp(x[c] - top);
    total = across(part, total, true);
    for (int c = get_local_id(0); c < cols; c += WIDTH) y[c] = exp(x[c] - top) / total;
}
