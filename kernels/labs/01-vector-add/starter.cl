// Adds two vectors. Each work-item computes one element.
kernel void vector_add(global const float *a,
                       global const float *b,
                       global float *c,
                       int n)
{
    // TODO: find out which work-item this is.
    // TODO: compute its element of c.
}
