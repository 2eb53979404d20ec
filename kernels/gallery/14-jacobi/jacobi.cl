// One step: each inner cell becomes the mean of its four neighbours. It
// cannot be done in place, since they still need the old value.
kernel void jacobi(global const float *old, global float *next, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (col >= n || row >= n)
        return;
    int i = row * n + col;
    bool inner = col > 0 && row > 0 && col < n - 1 && row < n - 1;
    next[i] = inner
        ? 0.25f * (old[i - 1] + old[i + 1] + old[i - n] + old[i + n])
        : old[i];
}
