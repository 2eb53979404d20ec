// y[i] = c[0] + c[1] * x[i] + c[2] * x[i] * x[i] + ..., by Horner's
// rule.
kernel void polynomial(global const float *x, global const float *c,
                       global float *y, int n, int terms)
{
    // TODO: take ITEMS points. This is right only for ITEMS = 1.
    int i = get_global_id(0);
    if (i >= n)
        return;

    // TODO: let each load of c[k] serve all of those points.
    float point = x[i];
    float sum = 0.0f;
    for (int k = terms - 1; k >= 0; --k)
        sum = sum * point + c[k];
    y[i] = sum;
}
