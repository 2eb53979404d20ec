// expect: C=[1024] A[i] * B[i]
__kernel void mul(__global int *A, __global int *B, __global int *restrict C)
{
    const size_t id = get_global_id(0);
    C[id] = A[id] * B[id];
}
