// Divides each total by its count, and forgets that a count can be 0.
// OpenCL does not trap that: the result is any value at all.
kernel void means(global const int *totals,
                  global const int *counts,
                  global int *result)
{
    int i = get_global_id(0);
    result[i] = totals[i] / counts[i];
}
