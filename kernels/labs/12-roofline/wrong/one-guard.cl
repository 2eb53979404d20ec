// Tests only a work-item's first point against n.
kernel void polynomial(global const float *x, global const float *c,
                       global float *y, int n, int terms)
{
    int stride = get_local_size(0);
    int first = get_group_id(0) * stride * ITEMS + get_local_id(0);
    if (first >= n)
        return;

    float point[ITEMS], sum[ITEMS];
    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * stride;
        point[j] = x[i];
        sum[j] = 0.0f;
    }

    for (int k = terms - 1; k >= 0; --k) {
        float coefficient = c[k];
        #pragma unroll
        for (int j = 0; j < ITEMS; ++j)
            sum[j] = sum[j] * point[j] + coefficient;
    }

    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * stride;
        y[i] = sum[j];
    }
}
