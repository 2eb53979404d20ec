// Tensor cores are so fast that feeding them is the whole problem. A block
// now keeps tiles in shared memory, and fetches the next ones while it
// multiplies. Each of its four warps computes 64 x 64 elements, and so uses
// every fragment four times. This step needs an NVIDIA GPU, and n must be a
// multiple of 16.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int SIDE = 128, BK = 32, THREADS = 128;

// Copies eight halves without waiting, or zeros past the edge.
__device__ void fetch_eight(half *to, const half *m, int row, int col, int n)
{
    if (row < n && col < n)
        __pipeline_memcpy_async(to, m + row * n + col, 16);
    else
        *(uint4 *)to = make_uint4(0, 0, 0, 0);
}

__global__ void __launch_bounds__(THREADS)
hgemm(const half *a, const half *b, half *c, int n)
{
    // The padding spreads a fragment's rows over the banks.
    __shared__ __align__(32) half a_tile[2][SIDE][BK + 8];
    __shared__ __align__(32) half b_tile[2][BK][SIDE + 8];
    if (n % 16 != 0)
        return;

    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    int y = threadIdx.x / 64 * 64, x = threadIdx.x / 32 % 2 * 64;
    auto fetch = [&](int side, int t) {
        #pragma unroll
        for (int pass = 0; pass < SIDE * BK / 8 / THREADS; ++pass) {
            int e = 8 * (threadIdx.x + pass * THREADS);
            fetch_eight(&a_tile[side][e / BK][e % BK], a, top + e / BK, t + e % BK, n);
            fetch_eight(&b_tile[side][e / SIDE][e % SIDE], b, t + e / SIDE, left + e % SIDE, n);
        }
        __pipeline_commit();
    };

    fragment<accumulator, 16, 16, 16, float> sums[4][4];
    #pragma unroll
    for (int i = 0; i < 16; ++i)
        fill_fragment(sums[i / 4][i % 4], 0.0f);

    fetch(0, 0);
    for (int t = 0, side = 0; t < n; t += BK, side ^= 1) {
        __pipeline_wait_prior(0);
        __syncthreads();
        if (t + BK < n)
            fetch(side ^ 1, t + BK);
        #pragma unroll
        for (int k = 0; k < BK; k += 16) {
            fragment<matrix_a, 16, 16, 16, half, row_major> a_parts[4];
            fragment<matrix_b, 16, 16, 16, half, row_major> b_parts[4];
            #pragma unroll
            for (int i = 0; i < 4; ++i) {
                load_matrix_sync(a_parts[i], &a_tile[side][y + 16 * i][k], BK + 8);
                load_matrix_sync(b_parts[i], &b_tile[side][k][x + 16 * i], SIDE + 8);
            }
            #pragma unroll
            for (int i = 0; i < 16; ++i)
                mma_sync(sums[i / 4][i % 4], a_parts[i / 4], b_parts[i % 4], sums[i / 4][i % 4]);
        }
    }

    #pragma unroll
    for (int i = 0; i < 16; ++i) {
        fragment<accumulator, 16, 16, 16, half> rounded;
        #pragma unroll
        for (int e = 0; e < rounded.num_elements; ++e)
            rounded.x[e] = __float2half(sums[i / 4][i % 4].x[e]);
        int row = top + y + i / 4 * 16, col = left + x + i % 4 * 16;
        if (row < n && col < n)
            store_matrix_sync(c + row * n + col, rounded, n, mem_row_major);
    }
}
