// Right, but a work-item's points are adjacent, so no load coalesces.
kernel void polynomial(global const float *x, global const float *c,
                       global float *y, int n, int terms)
{
    int first = get_global_id(0) * ITEMS;

    float point[ITEMS], sum[ITEMS];
    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j;
        point[j] = i < n ? x[i] : 0.0f;
        sum[j] = 0.0f;
    }

    for (int k = terms - 1; k >= 0; --k) {
        float coefficient = c[k];
        #pragma unroll
        for (int j = 0; j < ITEMS; ++j)
            sum[j] = sum[j] * point[j] + coefficient;
    }

    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j;
        if (i < n)
            y[i] = sum[j];
    }
}
