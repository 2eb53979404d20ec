// Faults of CUDA kernels, and right kernels that look like them.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
constexpr unsigned every_lane = 0xffffffff;

// check: --grid 1 --block 64 --arg out=[64]
__global__ void mask_names_a_lane_that_goes_elsewhere(int *out)
{
    int value = threadIdx.x;
    if (threadIdx.x % 32 < 16)
        value = __shfl_xor_sync(every_lane, value, 1); // finds warp: mask
    __syncthreads();
    out[threadIdx.x] = value;
}

// check: --grid 1 --block 64 --arg out=[64]
__global__ void mask_names_the_lanes_that_come(int *out)
{
    int value = threadIdx.x;
    unsigned mask = __ballot_sync(every_lane, threadIdx.x % 32 < 16);
    if (threadIdx.x % 32 < 16)
        value = __shfl_xor_sync(mask, value, 1);
    __syncthreads();
    out[threadIdx.x] = value;
}

// check: --grid 1 --block 32 --arg out=[32]
__global__ void mask_lacks_the_caller(int *out)
{
    out[threadIdx.x] = __ballot_sync(0xffff, 1); // finds warp: mask
}

// check: --grid 1 --block 32 --arg out=[32]
__global__ void reads_a_lane_that_takes_no_part(int *out)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = __shfl_down_sync(0xffff, (int)threadIdx.x, 8); // finds warp: lane 16
}

// check: --grid 1 --block 32 --arg out=[32]
__global__ void drops_what_an_absent_lane_gave(int *out)
{
    if (threadIdx.x < 16) {
        int other = __shfl_down_sync(0xffff, (int)threadIdx.x, 8);
        out[threadIdx.x] = threadIdx.x < 8 ? other : 0;
    }
}

// check: --grid 1 --block 32 --arg out=[32]
__global__ void counts_on_lock_step(int *out)
{
    __shared__ volatile int cells[32];
    cells[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = cells[threadIdx.x ^ 1]; // finds race: warp
}

// check: --grid 1 --block 64 --arg out=[64]
__global__ void waits_for_its_warp(int *out)
{
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

// check: --grid 1 --block 64 --arg out=[64]
__global__ void waits_only_for_its_warp(int *out)
{
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = cells[threadIdx.x ^ 32]; // finds race: cells[
}

// check: --grid 1 --block 64 --arg out=[64]
__global__ void waits_for_its_tile(int *out)
{
    __shared__ int cells[64];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    cells[threadIdx.x] = threadIdx.x;
    tile.sync();
    out[threadIdx.x] = cells[threadIdx.x ^ 7];
}

// check: --grid 1 --block 64 --arg out=[64]
__global__ void returns_before_a_barrier(int *out)
{
    __shared__ int cells[64];
    if (threadIdx.x >= 40)
        return;
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = cells[39 - threadIdx.x];
}

// check: --grid 1 --block 64 --shared 128 --arg out=[64]
__global__ void has_too_little_shared_memory(int *out)
{
    extern __shared__ int cells[];
    cells[threadIdx.x] = 1; // finds out-of-bounds: past its 32 elements
    out[threadIdx.x] = 1;
}

// check: --grid 2 --block 32 --arg out=[32]
__global__ void races_between_blocks(int *out)
{
    out[threadIdx.x] += blockIdx.x + 1; // finds race: out[
}

// check: --grid 1 --block 32 --arg out=[32]
__global__ void reads_unset_shared_memory(int *out)
{
    __shared__ int cells[32];
    if (threadIdx.x > 0)
        cells[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = cells[0]; // finds uninitialized: cells[0]
}

__device__ unsigned finished;

// check: --grid 4 --block 32 --arg parts=[4] --arg total=0
__global__ void lets_the_last_block_add_up(volatile int *parts, int *total)
{
    if (threadIdx.x > 0)
        return;
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicInc(&finished, gridDim.x) == gridDim.x - 1)
        *total = parts[0] + parts[1] + parts[2] + parts[3];
}

// check: --grid 1 --block 32 --arg out=[32]
__global__ void sums_in_lock_step(int *out)
{
    __shared__ volatile int cells[64];
    cells[threadIdx.x] = cells[threadIdx.x + 32] = 1;
    __syncthreads();
    cells[threadIdx.x] += cells[threadIdx.x + 2]; // finds race: __syncwarp()
    cells[threadIdx.x] += cells[threadIdx.x + 1]; // finds race: __syncwarp()
    out[threadIdx.x] = cells[threadIdx.x];
}
