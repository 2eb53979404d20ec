// Every load now moves four floats, which leaves more of the time for
// arithmetic. For that, the tile of a is stored transposed: the values
// that a work-item needs for one k then lie side by side. TM, TN, BK
// and n must be multiples of 4; with any other n, c is left unwritten.
#define BM (GROUP_Y * TM) // A group computes BM x BN elements of c,
#define BN (GROUP_X * TN) // taking BK terms of each sum at a time.
#define GROUP (GROUP_X * GROUP_Y)
#define A_LOADS (BM * BK / 4 / GROUP) // The vectors that a work-item copies
#define B_LOADS (BK * BN / 4 / GROUP) // into each tile: a whole number.

// Four elements of a row, or zeros past the edge.
float4 load_four(global const float *m, int row, int col, int n)
{
    if (row < n && col < n)
        return *(global const float4 *)(m + row * n + col);
    return 0.0f;
}

kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))
void sgemm(global const float *a,
           global const float *b,
           global float *c,
           int n)
{
    // The padding spreads the transposing stores over the banks.
    local float4 a_tile[BK][BM / 4 + 1];
    local float4 b_tile[BK][BN / 4];

    if (n % 4 != 0) // The rows would not be aligned for vectors.
        return;

    int x = get_local_id(0), left = get_group_id(0) * BN;
    int y = get_local_id(1), top = get_group_id(1) * BM;
    int me = y * GROUP_X + x;

    float4 sums[TM][TN / 4] = {{(float4)0.0f}};
    for (int t = 0; t < n; t += BK) {
        #pragma unroll
        for (int l = 0; l < A_LOADS; ++l) {
            int e = 4 * (me + l * GROUP), row = e / BK, k = e % BK;
            float4 four = load_four(a, top + row, t + k, n);
            ((local float *)a_tile[k])[row] = four.x;
            ((local float *)a_tile[k + 1])[row] = four.y;
            ((local float *)a_tile[k + 2])[row] = four.z;
            ((local float *)a_tile[k + 3])[row] = four.w;
        }
        #pragma unroll
        for (int l = 0; l < B_LOADS; ++l) {
            int e = 4 * (me + l * GROUP), k = e / BN, col = e % BN;
            b_tile[k][col / 4] = load_four(b, t + k, left + col, n);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // A work-item's sums are squares of 4 x 4, a group apart.
        #pragma unroll
        for (int k = 0; k < BK; ++k) {
            #pragma unroll
            for (int i = 0; i < TM; i += 4) {
                float4 as = a_tile[k][y + i / 4 * GROUP_Y];
                #pragma unroll
                for (int j = 0; j < TN / 4; ++j) {
                    float4 bs = b_tile[k][x + j * GROUP_X];
                    sums[i][j] += as.x * bs;
                    sums[i + 1][j] += as.y * bs;
                    sums[i + 2][j] += as.z * bs;
                    sums[i + 3][j] += as.w * bs;
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    #pragma unroll
    for (int i = 0; i < TM; ++i) {
        #pragma unroll
        for (int j = 0; j < TN / 4; ++j) {
            int row = top + 4 * (y + i / 4 * GROUP_Y) + i % 4;
            int col = left + 4 * (x + j * GROUP_X);
            if (row < n && col < n)
                *(global float4 *)(c + row * n + col) = sums[i][j];
        }
    }
}
