// The softmax of each row: y = exp(x) / sum(exp(x)). Subtracting the row's
// largest value first keeps exp from overflowing. One work-item takes a
// whole row, so there are few work-items, and neighbours read far apart.
kernel void softmax(global const float *x, global float *y, int rows, int n)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;

    float largest = -INFINITY;
    for (int i = 0; i < n; ++i)
        largest = fmax(largest, x[row * n + i]);
    float total = 0.0f;
    for (int i = 0; i < n; ++i)
        total += exp(x[row * n + i] - largest);
    for (int i = 0; i < n; ++i)
        y[row * n + i] = exp(x[row * n + i] - largest) / total;
}
