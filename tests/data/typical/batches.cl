kernel void fill_batches(global float *out, int width, int height, int row_stride, int batch_stride)
{
    const int x = get_global_id(0);
    const int top = 8 * get_global_id(1);
    for (int k = 0; k < 8; k++) {
        if (x < width && top + k < height)
            out[get_global_id(2) * batch_stride + (top + k) * row_stride + x] = top + k + get_global_id(2);
    }
}
