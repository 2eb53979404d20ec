// Memory answers slowly, so its full rate needs many bytes on their
// way at once. A work-item that loads vectors asks for more of them
// before it waits. The gain is modest, as the last step was near the
// limit, and a CPU's compiler may well have made vectors already.
#define PASTE(type, width) type##width
#define VECTOR(type, width) PASTE(type, width)
typedef VECTOR(float, WIDTH) floats;

kernel void triad(global float *a,
                  global const float *b,
                  global const float *c,
                  float s, int n)
{
    int v = get_global_id(0);
    if (v < n / WIDTH) {
        // A buffer's start is aligned for any vector. The casts tell
        // the compiler so, which vload4 and its like would not.
        floats bs = ((global const floats *)b)[v];
        floats cs = ((global const floats *)c)[v];
        ((global floats *)a)[v] = bs + s * cs;
    }
    // The few elements that do not fill a vector.
    if (v < n % WIDTH) {
        int i = n - 1 - v;
        a[i] = b[i] + s * c[i];
    }
}
