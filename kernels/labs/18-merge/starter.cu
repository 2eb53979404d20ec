// Merges the sorted arrays a and b into out. There is one thread for
// each of the na + nb elements.
__global__ void merge(const int *a, const int *b, int *out,
                      int na, int nb)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    // TODO: choose this thread's element, from a or from b.

    // TODO: count the elements of the other array that come before it.

    // TODO: store the element at its place.
}
