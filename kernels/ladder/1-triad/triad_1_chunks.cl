// a = b + s * c, split as one would for threads: each work-item takes
// a chunk of its own. That suits a CPU. On a GPU, neighbouring
// work-items load at the same moment, and here their addresses lie a
// chunk apart, so that one load becomes many trips to memory.
kernel void triad(global float *a,
                  global const float *b,
                  global const float *c,
                  float s, int n)
{
    int first = get_global_id(0) * CHUNK;
    int end = min(first + CHUNK, n);
    for (int i = first; i < end; ++i)
        a[i] = b[i] + s * c[i];
}
