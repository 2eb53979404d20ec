// Each block writes the sum of the squares of its GROUP * ITEMS
// elements.
__global__ void sum_of_squares(const float *in, float *partial,
                               int n)
{
    __shared__ float sums[GROUP];

    int lid = threadIdx.x;
    int first = blockIdx.x * GROUP * ITEMS;

    // TODO: add the squares of this thread's ITEMS elements.

    // TODO: add the threads' sums in a tree, and store the result.
}
