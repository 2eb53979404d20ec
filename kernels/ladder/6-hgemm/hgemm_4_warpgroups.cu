// From the H100 on, four warps can start one large product together.
// The tensor cores then read both factors from shared memory by
// themselves, while the threads go on to fetch later tiles. This step
// runs only on an H100 or an H200, and n must be a multiple of 8.
#include <cuda_fp16.h>

constexpr int BM = 128, BN = 256, BK = 64, THREADS = 256, STAGES = 4;
constexpr int A_BYTES = 2 * BM * BK, STAGE_BYTES = A_BYTES + 2 * BK * BN;

// A tile is made of rows of 128 bytes. The tensor cores expect each
// row's pieces of 16 bytes in another order, to avoid bank conflicts.
__device__ unsigned place_of(int row, int piece)
{
    return 128 * row + 16 * (piece ^ row % 8);
}

__device__ void copy_piece(unsigned to, const half *from, bool is_inside)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 ::"r"(to), "l"(from), "r"(is_inside ? 16 : 0));
}

// Where a tile is, how far apart its strips and its groups of eight rows
// are, and that its pieces are ordered as above.
__device__ unsigned long long descriptor_of(unsigned tile)
{
    return tile / 16 | 128ull * BK / 16 << 16 | 1024ull / 16 << 32 | 1ull << 62;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)

// Starts to add a product of 64 x 16 and 16 x 256 elements to the sums.
__device__ void start_product(float (&sums)[128], unsigned a, unsigned b)
{
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14,"
        "%15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27,"
        "%28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40,"
        "%41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53,"
        "%54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66,"
        "%67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79,"
        "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92,"
        "%93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104,"
        "%105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115,"
        "%116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126,"
        "%127},"
        "%128, %129, 1, 1, 1, 0, 1;" // The last 1: b is stored row by row.
        : SUMS_64(0), SUMS_64(64)
        : "l"(descriptor_of(a)), "l"(descriptor_of(b)));
}

__global__ void __launch_bounds__(THREADS, 1)
hgemm(const half *a, const half *b, half *c, int n)
{
    extern __shared__ __align__(1024) uint4 stages[];
    if (n % 8 != 0) // The rows would not be aligned for the copies.
        return;

    unsigned first = __cvta_generic_to_shared(stages);
    int me = threadIdx.x, top = blockIdx.y * BM, left = blockIdx.x * BN;

    // The tile of b is cut into four strips of 64 columns.
    auto fetch = [&](int tile) {
        unsigned stage = first + tile % STAGES * STAGE_BYTES;
        #pragma unroll
        for (int pass = 0; pass < BM / 32; ++pass) {
            int row = me / 8 + 32 * pass, k = tile * BK + me % 8 * 8;
            copy_piece(stage + place_of(me / 8, me % 8) + 128 * 32 * pass,
                       a + (top + row) * n + k, top + row < n && k < n);
        }
        #pragma unroll
        for (int pass = 0; pass < BK / 8; ++pass) {
            int k = tile * BK + me / 32 + 8 * pass, col = left + me % 32 * 8;
            unsigned strip = stage + A_BYTES + me % 32 / 8 * 128 * BK;
            copy_piece(strip + place_of(me / 32, me % 8) + 128 * 8 * pass,
                       b + k * n + col, k < n && col < n);
        }
        asm volatile("cp.async.commit_group;");
    };

    float sums[128] = {};
    for (int tile = 0; tile < STAGES - 2; ++tile)
        fetch(tile);
    for (int tile = 0; tile * BK < n; ++tile) {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 3) : "memory");
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncthreads(); // This tile is there, and the last but one is free.

        // Each half of the block takes 64 rows.
        unsigned stage = first + tile % STAGES * STAGE_BYTES;
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        #pragma unroll
        for (int k = 0; k < BK; k += 16)
            start_product(sums, stage + me / 128 * 64 * 128 + 2 * k,
                          stage + A_BYTES + 128 * k);
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        fetch(tile + STAGES - 2);
        asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64)::"memory");
    asm volatile("cp.async.wait_group 0;" ::: "memory");
    __syncthreads();

    // A thread's sums are scattered in pairs. Shared memory gathers them,
    // so that a warp can write whole rows.
    constexpr int PITCH = BN / 8 + 1;
    int lane = me % 32, warp_top = me / 32 * 16;
    #pragma unroll
    for (int i = 0; i < 128; i += 2) {
        int row = warp_top + lane / 4 + i % 4 * 4;
        ((half2 *)&stages[row * PITCH + i / 4])[lane % 4] =
            __floats2half2_rn(sums[i], sums[i + 1]);
    }
    __syncwarp();
    #pragma unroll
    for (int i = 0; i < 16; ++i) {
        int row = warp_top + i, col = left + 8 * lane;
        if (top + row < n && col < n)
            *(uint4 *)(c + (top + row) * n + col) = stages[row * PITCH + lane];
    }
}
