// Neighbouring work-items now take neighbouring elements, so a GPU
// merges their loads into a few wide ones: they are "coalesced". A CPU
// gains little or nothing, since it read whole cache lines before too.
kernel void triad(global float *a,
                  global const float *b,
                  global const float *c,
                  float s, int n)
{
    int i = get_global_id(0);
    if (i < n)
        a[i] = b[i] + s * c[i];
}
