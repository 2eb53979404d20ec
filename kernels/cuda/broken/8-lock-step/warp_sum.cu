// One warp adds up 64 numbers, and counts on its lanes moving in step.
// They need not, so a lane can read a sum before its neighbour has
// written it. A __syncwarp() must stand between the reads and writes.
__global__ void warp_sum(const float *x, float *sum)
{
    __shared__ volatile float terms[64];
    int me = threadIdx.x;

    terms[me] = x[me];
    terms[me + 32] = x[me + 32];
    for (int width = 32; width > 0; width /= 2)
        terms[me] += terms[me + width];
    if (me == 0)
        sum[0] = terms[0];
}
