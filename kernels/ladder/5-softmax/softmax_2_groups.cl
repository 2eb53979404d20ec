// A whole group shares each row, so neighbours read neighbouring values.
// A tree in local memory finds the largest value, and another the total.
// The row is still read three times, and each exp is computed twice.
kernel void softmax(global const float *x, global float *y, int rows, int n)
{
    local float parts[GROUP];
    int me = get_local_id(0);
    x += get_group_id(0) * n;
    y += get_group_id(0) * n;

    float largest = -INFINITY;
    for (int i = me; i < n; i += GROUP)
        largest = fmax(largest, x[i]);
    parts[me] = largest;
    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            parts[me] = fmax(parts[me], parts[me + width]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    largest = parts[0];
    barrier(CLK_LOCAL_MEM_FENCE);

    float total = 0.0f;
    for (int i = me; i < n; i += GROUP)
        total += exp(x[i] - largest);
    parts[me] = total;
    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            parts[me] += parts[me + width];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    total = parts[0];

    for (int i = me; i < n; i += GROUP)
        y[i] = exp(x[i] - largest) / total;
}
