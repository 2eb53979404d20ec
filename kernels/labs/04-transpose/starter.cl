// Transposes a matrix of rows by cols elements. A group of 32 by 8
// work-items moves a tile that is 32 columns wide and 8 rows high.
kernel void transpose(global const float *in,
                      global float *out,
                      int rows, int cols)
{
    int col = get_global_id(0);
    int row = get_global_id(1);

    // TODO: move the element at this row and column of in to out.
    // TODO: then choose row and col so that fewer sectors are touched.
}
