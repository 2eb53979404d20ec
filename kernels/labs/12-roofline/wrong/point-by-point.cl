// Right, but it loads all the coefficients again for each point.
kernel void polynomial(global const float *x, global const float *c,
                       global float *y, int n, int terms)
{
    int stride = get_local_size(0);
    int first = get_group_id(0) * stride * ITEMS + get_local_id(0);

    for (int j = 0; j < ITEMS; ++j) {
        int i = first + j * stride;
        if (i < n) {
            float point = x[i];
            float sum = 0.0f;
            for (int k = terms - 1; k >= 0; --k)
                sum = sum * point + c[k];
            y[i] = sum;
        }
    }
}
