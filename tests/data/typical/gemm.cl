// with: --arg M=8 --arg N=24 --arg K=40
// expect: C=[M, N] sum(k, 0, K, A[row * K + k] * B[k * N + col])
__kernel void gemm(const int M, const int N, const int K, const __global float *A, const __global float *B, __global float *C)
{
    const int r = get_global_id(0), c = get_global_id(1);
    if (r >= M || c >= N)
        return;
    float acc = 0;
    for (int k = 0; k < K; k++)
        acc += A[r * K + k] * B[k * N + c];
    C[r * N + c] = acc;
}
