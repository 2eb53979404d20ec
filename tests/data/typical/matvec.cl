// with: --arg height=10 --arg width=300
// expect: y=[height] sum(k, 0, width, m[i * width + k] * x[k])
kernel void matvec(global const float *m, global const float *x, uint width, uint height, global float *y)
{
    uint r = get_global_id(0);
    if (r < height) {
        float total = 0;
        for (uint j = 0; j < width; ++j)
            total += m[r * width + j] * x[j];
        y[r] = total;
    }
}
