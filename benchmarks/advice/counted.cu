// Kernels whose sectors, bank conflicts and occupancy are compared with those that Nsight Compute reports.
constexpr int SIDE = 256;

__global__ void strided(const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = x[3 * i % (SIDE * SIDE)];
}

__global__ void shifted(const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i % SIDE * SIDE + i / SIDE] = x[(i + 1) % (SIDE * SIDE)];
}

__global__ void vectors(const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 2 == 0 && i < SIDE * SIDE / 4)
        ((float4 *)y)[i] = ((const float4 *)x)[i];
}

template<int PITCH>
__device__ void through_rows(const float *x, float *y)
{
    __shared__ float rows[256 * PITCH];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    rows[threadIdx.x * PITCH] = x[i];
    __syncthreads();
    y[i] = rows[(threadIdx.x ^ 33) * PITCH];
}

__global__ void two_ways(const float *x, float *y) { through_rows<2>(x, y); }
__global__ void eight_ways(const float *x, float *y) { through_rows<40>(x, y); }
__global__ void padded(const float *x, float *y) { through_rows<33>(x, y); }

__global__ void many_registers(const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float values[48];
    #pragma unroll
    for (int k = 0; k < 48; ++k)
        values[k] = x[(i + 64 * k) % (SIDE * SIDE)];
    for (int round = 0; round <= blockIdx.x % 2; ++round) {
        #pragma unroll
        for (int k = 0; k < 48; ++k)
            values[k] = 0.5f * values[k] + 0.25f * values[(k + 7) % 48];
    }
    y[i] = values[0] + values[5] + values[16] + values[23] + values[41];
}
