// Each work-item keeps TM x TN sums in registers. TM values of a and TN
// of b then feed TM * TN multiplies, so loads no longer outnumber the
// arithmetic. A larger block saves more loads but takes more registers,
// and where the balance lies differs from one device to the next.
#define BM (GROUP_Y * TM) // A group computes BM x BN elements of c,
#define BN (GROUP_X * TN) // taking BK terms of each sum at a time.
#define GROUP (GROUP_X * GROUP_Y)

kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))
void sgemm(global const float *a,
           global const float *b,
           global float *c,
           int n)
{
    local float a_tile[BM][BK];
    local float b_tile[BK][BN];

    int x = get_local_id(0), left = get_group_id(0) * BN;
    int y = get_local_id(1), top = get_group_id(1) * BM;
    int me = y * GROUP_X + x;

    float sums[TM][TN] = {{0.0f}};
    for (int t = 0; t < n; t += BK) {
        // The group shares the copying. Past the edge it stores zeros.
        for (int e = me; e < BM * BK; e += GROUP) {
            int row = top + e / BK, k = t + e % BK;
            a_tile[e / BK][e % BK] = row < n && k < n ? a[row * n + k] : 0;
        }
        for (int e = me; e < BK * BN; e += GROUP) {
            int k = t + e / BN, col = left + e % BN;
            b_tile[e / BN][e % BN] = k < n && col < n ? b[k * n + col] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // A work-item's elements lie a group apart, so that neighbours
        // use neighbouring columns. An array can live in registers only
        // if its indices are constants, which unrolling makes them.
        for (int k = 0; k < BK; ++k) {
            #pragma unroll
            for (int i = 0; i < TM; ++i) {
                float factor = a_tile[y + i * GROUP_Y][k];
                #pragma unroll
                for (int j = 0; j < TN; ++j)
                    sums[i][j] += factor * b_tile[k][x + j * GROUP_X];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    #pragma unroll
    for (int i = 0; i < TM; ++i) {
        #pragma unroll
        for (int j = 0; j < TN; ++j) {
            int row = top + y + i * GROUP_Y, col = left + x + j * GROUP_X;
            if (row < n && col < n)
                c[row * n + col] = sums[i][j];
        }
    }
}
