// Adds two vectors. Each thread computes one element.
__global__ void vector_add(const float *a,
                           const float *b,
                           float *c,
                           int n)
{
    // TODO: find out which thread this is.
    // TODO: compute its element of c.
}
