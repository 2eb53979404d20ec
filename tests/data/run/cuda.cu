// Each kernel is run with the flags in the comment before it, on every device that takes CUDA.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <limits>
namespace cg = cooperative_groups;
constexpr unsigned every_lane = 0xffffffff;

// run: --grid 2,3 --block 4,2,2 --arg out=[96] --expect 'out=[96] i'
__global__ void ids(int *out)
{
    dim3 size = blockDim;
    int at = ((blockIdx.y * gridDim.x + blockIdx.x) * size.z + threadIdx.z) * size.y * size.x + threadIdx.y * size.x + threadIdx.x;
    out[at] = at;
}

struct Affine
{
    float scale;
    short shift;
    __device__ float operator()(float x) const { return scale * x + shift; }
};

template<typename Function>
__device__ float3 each(float3 v, Function function)
{
    return make_float3(function(v.x), function(v.y), function(v.z));
}

// run: --grid 1 --block 8 --arg f=2,3 --arg 'v=[8] i + lane' --expect 'v=[8] 4 * (i + lane) + 9'
__global__ void structs_and_lambdas(Affine f, float3 *v)
{
    v[threadIdx.x] = each(v[threadIdx.x], [&](float x) { return f(f(x)); });
}

// run: --grid 1 --block 8 --arg 'in=[8] i * 4 + lane' --arg out=[32] --expect 'out=[32] i ^ 3'
__global__ void vectors(const float4 *__restrict__ in, float *out)
{
    float4 v = __ldg(in + threadIdx.x);
    reinterpret_cast<float4 *>(out)[threadIdx.x] = {v.w, v.z, v.y, v.x};
}

__device__ void swap_through(int *first, int *second)
{
    int kept = *first;
    *first = *second;
    *second = kept;
}

// run: --grid 1 --block 8 --shared 32 --arg 'x=[8] i' --expect 'x=[8] 7 - i + 100 * (i % 2)'
__global__ void pointers_to_any_memory(int *x)
{
    extern __shared__ int cells[];
    int own = 100;
    int none = 0;
    cells[threadIdx.x] = 0;
    swap_through(x + threadIdx.x, cells + threadIdx.x);
    __syncthreads();
    x[threadIdx.x] = cells[7 - threadIdx.x];
    int *added = threadIdx.x % 2 ? &own : &none;
    int *either = threadIdx.x % 2 ? added : cells + 0;
    x[threadIdx.x] += *either;
}

__constant__ float weights[3];
__constant__ int steps[2] = {10, 20};
__device__ int calls;

// run: --grid 1 --block 6 --arg weights=1,2,3 --arg out=[6] --expect 'out=[6] i % 3 + 11 + i % 2 * 10' --expect calls=6
__global__ void variables(float *out)
{
    out[threadIdx.x] = weights[threadIdx.x % 3] + steps[threadIdx.x % 2];
    atomicAdd(&calls, 1);
}

// run: --grid 1 --block 16 --arg 'x=[16] i + 1' --expect 'x=[16] 3 * (i + 1) + 1' --rtol 1e-4
__global__ void math(float *x)
{
    float v = x[threadIdx.x];
    x[threadIdx.x] = __expf(logf(v)) + sqrtf(powf(v, 2)) + fmaxf(v * rsqrtf(v) * sqrt(v), 0) + sinf(v) * sinf(v) + cos(v) * cos(v);
}

#ifndef NULL
#error A test of a macro must not undefine it.
#endif

// run: --grid 1 --block 1 --shared 8 --arg x=3 --arg out=[5] --expect out=12,12,0.75,2,3
__global__ void overloads(float x, float *out)
{
    extern __shared__ char *bytes[];
    int power;
    *(float *)bytes = ldexp(x, 2);
    out[0] = *(float *)bytes;
    out[1] = fma(x, x, x);
    out[2] = frexp(x, &power);
    out[3] = power;
    modf(x + 0.5f, out + 4);
}

// run: --grid 1 --block 1 --arg x=3 --arg out=[4] --expect out=3,3,1,3
__global__ void limits(float x, float *out)
{
    constexpr float lowest = -std::numeric_limits<float>::infinity();
    out[0] = std::max(x, lowest);
    out[1] = fminf(x, INFINITY);
    out[2] = isnan(x + NAN) && isinf(x * HUGE_VAL);
    out[3] = std::min<uint32_t>(x, UINT_MAX);
}

// run: --grid 1 --block 1 --arg x=40 --arg out=[7] --expect out=2,26,4,335544320,10,1109393408,3
__global__ void bits(unsigned x, unsigned *out)
{
    const unsigned results[] = {(unsigned)__popc(x), (unsigned)__clz(x), (unsigned)__ffs(x), __brev(x), __umulhi(x, 1u << 30),
                                __float_as_uint((float)x), (unsigned)__float2int_rn(x / 16.0f + 0.25f)};
    for (int k = 0; k < 7; ++k)
        out[k] = results[k];
}

// run: --grid 4 --block 32 --arg whole=0,0,999,0,-1,0,0,0 --arg real=0 --arg exact=0 --arg wide=0 --expect whole=128,-128,0,127,0,127,0,128 --expect real=64 --expect exact=32 --expect wide=549755813888
__global__ void atomics(int *whole, float *real, double *exact, unsigned long long *wide)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(whole, 1);
    atomicSub(whole + 1, 1);
    atomicMin(whole + 2, i);
    atomicMax(whole + 3, i);
    atomicAnd(whole + 4, i);
    atomicOr(whole + 5, i);
    atomicXor(whole + 6, i);
    for (int seen = 0, old; (old = atomicCAS(whole + 7, seen, seen + 1)) != seen;)
        seen = old;
    atomicAdd(real, 0.5f);
    atomicAdd(exact, 0.25);
    atomicAdd(wide, 1ull << 32);
}

// run: --grid 1 --block 8 --arg 'x=[8] i * 0.5' --expect 'x=[8] i * i * 0.25 + 1'
__global__ void halves(half *x)
{
    half v = x[threadIdx.x];
    half2 pair = __hmul2(__halves2half2(v, v), __float2half2_rn(1));
    x[threadIdx.x] = __low2half(pair) * v + __float2half(1);
}

// run: --grid 1 --block 64 --arg out=[64] --expect 'out=[64] (i ^ 1) + (i % 32 > 0 ? i - 1 : i) + (i % 8 < 6 ? i + 2 : i) + i / 32 * 32 + 5'
__global__ void shuffles(double *out)
{
    int i = threadIdx.x;
    out[i] = __shfl_xor_sync(every_lane, i, 1) + __shfl_up_sync(every_lane, (float)i, 1) + __shfl_down_sync(every_lane, (double)i, 2, 8)
             + __shfl_sync(every_lane, (long long)i, 5);
}

// run: --grid 2 --block 32,32 --arg out=[2048] --expect 'out=[2048] i / 32 * 32 + 5'
__global__ void largest_block(int *out)
{
    int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
    out[i] = __shfl_sync(every_lane, (long long)i, 5);
}

// run: --grid 1 --block 40 --arg out=[40] --expect 'out=[40] i < 32 ? 16 + 100 : 4 + 1100'
__global__ void votes(int *out)
{
    int i = threadIdx.x;
    unsigned mask = i < 32 ? every_lane : 0xff;
    out[i] = __popc(__ballot_sync(mask, i % 2)) + 100 * __any_sync(mask, i % 8 == 3) + 1000 * __all_sync(mask, i > 0);
}

// run: --grid 1 --block 64 --arg out=[64] --expect 'out=[64] i % 4 == 0 ? 8 : 0'
__global__ void active_lanes(int *out)
{
    if (threadIdx.x % 4 == 0)
        out[threadIdx.x] = __popc(__activemask());
}

// run: --grid 1 --block 64 --arg out=[64] --expect 'out=[64] 16 + 1'
__global__ void counting_barriers(int *out)
{
    out[threadIdx.x] = __syncthreads_count(threadIdx.x % 4 == 0) + __syncthreads_or(threadIdx.x == 9) + __syncthreads_and(threadIdx.x);
}

// run: --grid 2 --block 32 --arg out=[64] --expect 'out=[64] i / 8 * 64 + 28 + i / 8 * 8 + 1'
__global__ void tiles(int *out)
{
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    int i = block.group_index().x * block.size() + block.thread_rank();
    block.sync();
    out[i] = cg::reduce(tile, i, cg::plus<int>()) + tile.shfl(i, 1);
}

// run: --grid 1 --block 64 --arg out=[64] --expect 'out=[64] i < 40 ? 39 - i : 0'
__global__ void early_return(int *out)
{
    __shared__ int cells[64];
    if (threadIdx.x >= 40)
        return;
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = cells[39 - threadIdx.x];
}

// run: --grid 1 --block 64 --shared 512 --arg 'y=[64]' --expect 'y=[64] 63 - i + 100'
__global__ void dynamic_memory_as_another_type(float *y)
{
    extern __shared__ float4 quads[];
    float *first = (float *)quads, *second = &quads[16].x;
    first[threadIdx.x] = threadIdx.x;
    second[threadIdx.x] = 100;
    __syncthreads();
    y[threadIdx.x] = first[63 - threadIdx.x] + quads[16 + threadIdx.x / 4].w;
}
