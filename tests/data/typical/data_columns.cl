// infers: dense=[rows, cols]
kernel void spread_rows(global const int *starts, global const int *columns, global const float *values,
                        global float *dense, int rows, int cols)
{
    for (int r = get_global_id(0) / 4; r < rows; r += get_global_size(0) / 4) {
        for (int k = starts[r] + get_global_id(0) % 4; k < starts[r + 1]; k += 4)
            dense[r * cols + columns[k]] = values[k];
    }
}
