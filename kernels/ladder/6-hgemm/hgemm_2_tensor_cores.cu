// A tensor core multiplies small matrices in one instruction. A warp holds
// each of them together, as a fragment. Here every warp computes 16 x 16
// elements of c straight from global memory, so it mostly waits for its
// loads. This step needs an NVIDIA GPU, and n must be a multiple of 16.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void hgemm(const half *a, const half *b, half *c, int n)
{
    int left = 16 * blockIdx.x, top = 16 * (blockIdx.y * blockDim.y + threadIdx.y);
    if (n % 16 != 0 || top >= n)
        return;

    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0.0f);
    for (int k = 0; k < n; k += 16) {
        fragment<matrix_a, 16, 16, 16, half, row_major> a_part;
        fragment<matrix_b, 16, 16, 16, half, row_major> b_part;
        load_matrix_sync(a_part, a + top * n + k, n);
        load_matrix_sync(b_part, b + k * n + left, n);
        mma_sync(sums, a_part, b_part, sums);
    }

    fragment<accumulator, 16, 16, 16, half> rounded;
    for (int i = 0; i < sums.num_elements; ++i)
        rounded.x[i] = __float2half(sums.x[i]);
    store_matrix_sync(c + top * n + left, rounded, n, mem_row_major);
}
