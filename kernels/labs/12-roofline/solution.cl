// y[i] = c[0] + c[1] * x[i] + c[2] * x[i] * x[i] + ..., by Horner's
// rule.
kernel void polynomial(global const float *x, global const float *c,
                       global float *y, int n, int terms)
{
    // A work-item's points lie a group's size apart, so that neighbours
    // load and store side by side.
    int stride = get_local_size(0);
    int first = get_group_id(0) * stride * ITEMS + get_local_id(0);

    float point[ITEMS], sum[ITEMS];
    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * stride;
        point[j] = i < n ? x[i] : 0.0f;
        sum[j] = 0.0f;
    }

    for (int k = terms - 1; k >= 0; --k) {
        float coefficient = c[k];
        // Once this loop is unrolled, the arrays can live in registers.
        #pragma unroll
        for (int j = 0; j < ITEMS; ++j)
            sum[j] = sum[j] * point[j] + coefficient;
    }

    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * stride;
        if (i < n)
            y[i] = sum[j];
    }
}
