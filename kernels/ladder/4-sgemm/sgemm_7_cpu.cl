// This step is for a CPU, which has few cores, wide vectors and large
// caches. One work-item computes a block of ROWS x COLS elements of c. It
// copies DEPTH terms of b side by side, so that the loop reads them in
// order, and keeps 6 x 16 sums in twelve vector registers. On a GPU it is
// slow. ROWS must be a multiple of 6, and COLS a multiple of 16.

// clang would warn that a float16 takes two registers on most CPUs.
#pragma clang diagnostic ignored "-Wpsabi"

// Sixteen elements of a row, or zeros past its end.
float16 load_sixteen(global const float *row, int col, int n)
{
    if (col + 16 <= n)
        return vload16(0, row + col);
    float part[16];
    for (int j = 0; j < 16; ++j)
        part[j] = col + j < n ? row[col + j] : 0.0f;
    return vload16(0, part);
}

void store_sixteen(float16 values, global float *row, int col, int n)
{
    if (col + 16 <= n) {
        vstore16(values, 0, row + col);
        return;
    }
    float part[16];
    vstore16(values, 0, part);
    for (int j = 0; col + j < n; ++j)
        row[col + j] = part[j];
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sgemm(global const float *a,
           global const float *b,
           global float *c,
           int n)
{
    local float16 strips[COLS / 16][DEPTH];
    int left = get_global_id(0) * COLS, top = get_global_id(1) * ROWS;
    int strip_count = min(COLS, n - left + 15) / 16, bottom = min(top + ROWS, n);

    for (int t = 0; t < n; t += DEPTH) {
        int depth = min(DEPTH, n - t);
        for (int k = 0; k < depth; ++k) {
            for (int s = 0; s < strip_count; ++s)
                strips[s][k] = load_sixteen(b + (t + k) * n, left + 16 * s, n);
        }
        for (int row = top; row < bottom; row += 6) {
            // Past the last row, that row is computed again and not stored.
            global const float *from[6];
            #pragma unroll
            for (int i = 0; i < 6; ++i)
                from[i] = a + min(row + i, n - 1) * n + t;
            for (int s = 0; s < strip_count; ++s) {
                float16 sums[6] = {0, 0, 0, 0, 0, 0};
                #pragma unroll 4
                for (int k = 0; k < depth; ++k) {
                    #pragma unroll
                    for (int i = 0; i < 6; ++i)
                        sums[i] += from[i][k] * strips[s][k];
                }
                #pragma unroll
                for (int i = 0; i < 6; ++i) {
                    if (row + i >= n)
                        continue;
                    global float *to = c + (row + i) * n;
                    if (t > 0)
                        sums[i] += load_sixteen(to, left + 16 * s, n);
                    store_sixteen(sums[i], to, left + 16 * s, n);
                }
            }
        }
    }
}
