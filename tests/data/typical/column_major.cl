// with: --arg M=32 --arg N=16 --arg K=8
// expect: C=[N, M] sum(k, 0, K, A[k * M + col] * B[row * K + k])
kernel void product(int M, int N, int K, global const float *A, global const float *B, global float *C)
{
    int m = get_global_id(0), n = get_global_id(1);
    float total = 0;
    for (int k = 0; k < K; ++k)
        total += A[k * M + m] * B[n * K + k];
    C[n * M + m] = total;
}
