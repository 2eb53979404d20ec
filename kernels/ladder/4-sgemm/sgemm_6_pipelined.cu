// This step is CUDA, because OpenCL C has no copy that runs beside the
// arithmetic on NVIDIA's GPUs. Such copies fill three tiles ahead of time,
// and take no registers. Each thread also loads the next term's factors
// while it multiplies this term's. Without a GPU, the copies are plain
// ones. n must be a multiple of 4; with any other n, c is left unwritten.
constexpr int THREADS = 32 * WARPS_X * WARPS_Y, STAGES = 3;
// A warp's lanes form 4 rows of 8. Each computes TM x TN elements of c.
constexpr int BM = WARPS_Y * 4 * TM, BN = WARPS_X * 8 * TN;
// The tile of a is transposed, and padded against bank conflicts.
constexpr int A_PITCH = BM + 4, A_SIZE = BK * A_PITCH, B_SIZE = BK * BN;

// Starts to copy a float or a float4, or zeros if it lies past the edge.
template<typename T>
__device__ void start_copy(float *to, const float *from, bool is_inside)
{
#if __CUDA_ARCH__ >= 800
    unsigned address = __cvta_generic_to_shared(to);
    if (sizeof(T) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     ::"r"(address), "l"(from), "r"(is_inside ? 16 : 0));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;"
                     ::"r"(address), "l"(from), "r"(is_inside ? 4 : 0));
#else
    *(T *)to = is_inside ? *(const T *)from : T();
#endif
}

__device__ void end_tile()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

// Waits until the oldest tile that is on its way has arrived.
__device__ void await_tile()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
    __syncthreads();
}

__device__ void load_four(float *to, const float *from)
{
    float4 four = *(const float4 *)from;
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

__global__ void __launch_bounds__(THREADS, 1)
sgemm(const float *a, const float *b, float *c, int n)
{
    extern __shared__ float4 tiles[];
    float *a_tiles = (float *)tiles, *b_tiles = a_tiles + STAGES * A_SIZE;
    if (n % 4 != 0) // The rows of b would not be aligned for vectors.
        return;

    int me = threadIdx.x, lane = me % 32, warp = me / 32;
    int top = blockIdx.y * BM, left = blockIdx.x * BN;
    // Lanes that are numbered in a zigzag share more of their loads.
    int y = warp / WARPS_X * 4 * TM + 4 * (lane % 2 + lane / 16 * 2);
    int x = warp % WARPS_X * 8 * TN + 4 * (lane / 2 % 8);

    constexpr int A_ROWS = THREADS / BK, B_ROWS = THREADS / (BN / 4);
    int a_row = me / BK, a_k = me % BK;
    int b_k = me / (BN / 4), b_col = me % (BN / 4) * 4;
    const float *a_next = a + (size_t)(top + a_row) * n + a_k;
    const float *b_next = b + (size_t)b_k * n + left + b_col;
    int rows_left = n - top - a_row;
    bool has_col = left + b_col < n;
    auto fetch = [&](int stage, int t) {
        #pragma unroll
        for (int r = 0; r < BM; r += A_ROWS)
            start_copy<float>(a_tiles + stage * A_SIZE + a_k * A_PITCH + a_row + r,
                              a_next + r * n, r < rows_left && t + a_k < n);
        #pragma unroll
        for (int r = 0; r < BK; r += B_ROWS)
            start_copy<float4>(b_tiles + stage * B_SIZE + (b_k + r) * BN + b_col,
                               b_next + r * n, has_col && t + b_k + r < n);
        a_next += BK;
        b_next += BK * n;
        end_tile();
    };

    float sums[TM][TN] = {}, as[2][TM], bs[2][TN];
    auto load_factors = [&](int stage, int k) {
        #pragma unroll
        for (int i = 0; i < TM; i += 4)
            load_four(&as[k % 2][i], a_tiles + stage * A_SIZE + k * A_PITCH + y + 4 * i);
        #pragma unroll
        for (int j = 0; j < TN; j += 4)
            load_four(&bs[k % 2][j], b_tiles + stage * B_SIZE + k * BN + x + 8 * j);
    };

    #pragma unroll
    for (int stage = 0; stage < STAGES - 1; ++stage)
        fetch(stage, stage * BK);
    await_tile();
    int current = 0, vacant = STAGES - 1;
    load_factors(0, 0);
    #pragma unroll 1
    for (int t = 0; t < n; t += BK) {
        #pragma unroll
        for (int k = 0; k < BK; ++k) {
            if (k == BK - 1) { // This tile's last factors are in registers.
                await_tile();
                vacant = current;
                current = current == STAGES - 1 ? 0 : current + 1;
            }
            load_factors(current, (k + 1) % BK);
            if (k == 0)
                fetch(vacant, t + (STAGES - 1) * BK);
            // Going back and forth, each step shares a factor with the last.
            #pragma unroll
            for (int j = 0; j < TN; ++j) {
                #pragma unroll
                for (int step = 0; step < TM; ++step) {
                    int i = j % 2 ? TM - 1 - step : step;
                    sums[i][j] += as[k % 2][i] * bs[k % 2][j];
                }
            }
        }
    }

    // A vector store would tie four sums to neighbouring registers, which
    // makes the loop above a twentieth slower.
    #pragma unroll
    for (int i = 0; i < TM; ++i) {
        #pragma unroll
        for (int j = 0; j < TN; ++j) {
            int row = top + y + i / 4 * 16 + i % 4, first = left + x + j / 4 * 32;
            if (row < n && first < n)
                c[(size_t)row * n + first + j % 4] = sums[i][j];
        }
    }
}
