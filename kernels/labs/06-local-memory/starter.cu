// For each element, counts the smaller ones in its section of GROUP
// elements. One block handles one section.
__global__ void block_rank(const int *in,
                           int *out,
                           int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    // TODO: copy the section into a tile in shared memory.
    // TODO: wait until the whole block has done so.
    // TODO: count the smaller values in the tile, and write out[i].
}
