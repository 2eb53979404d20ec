// A whole program, in the way that courses write them.
#include <cuda_runtime.h>
#include <iostream>
#include <stdio.h>
#include <vector>

#define CHECK(call) if (cudaError_t error = call) { std::cerr << cudaGetErrorString(error); exit(1); }

template<typename T, int THREADS>
__global__ void total(const T *in, T *out, int n)
{
    __shared__ T terms[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    terms[threadIdx.x] = i < n ? in[i] : 0;
    for (int width = THREADS / 2; width > 0; width /= 2) {
        __syncthreads();
        if (threadIdx.x < width)
            terms[threadIdx.x] += terms[threadIdx.x + width];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = terms[0];
}

int main()
{
    const int n = 1000;
    const int threads = 64;
    int blocks = (n + threads - 1) / threads;
    std::vector<int> data(n, 1);
    int *in, *out;
    CHECK(cudaMalloc(&in, n * sizeof(int)));
    CHECK(cudaMalloc(&out, blocks * sizeof(int)));
    CHECK(cudaMemcpy(in, data.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    total<int, threads><<<blocks, threads>>>(in, out, n);
    CHECK(cudaDeviceSynchronize());
    printf("done\n");
}
