// infers: starts=[rows + 1] 4 * i + 2 * (i % 3)
// infers: columns=[starts[rows]] randint(0, rows)
// expect: y=[rows] sum(k, starts[i], starts[i + 1], values[k] * x[columns[k]])
// breaks: k < starts => k <= starts => out-of-bounds
// breaks: r >= rows => r > rows => out-of-bounds
kernel void sparse(global const int *starts, global const int *columns, global const float *values,
                   global const float *x, global float *y, int rows)
{
    const int r = get_global_id(0);
    if (r >= rows)
        return;
    float total = 0;
    for (int k = starts[r]; k < starts[r + 1]; ++k)
        total += values[k] * x[columns[k]];
    y[r] = total;
}
