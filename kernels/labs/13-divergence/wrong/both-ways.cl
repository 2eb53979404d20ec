// Computes both functions for every element, and keeps one.
float for_even(float x, int terms)
{
    float sum = 0.0f;
    for (int k = 0; k < terms; ++k)
        sum += (x - k) * (x - k);
    return sum;
}

float for_odd(float x, int terms)
{
    float sum = 0.0f;
    for (int k = 1; k <= terms; ++k)
        sum += x / (x * x + k);
    return sum;
}

kernel void alternate(global const float *in, global float *out,
                      int n, int terms)
{
    int lid = get_local_id(0), size = get_local_size(0);
    int first = get_group_id(0) * size;

    int count = size / 2;
    int i = lid < count ? first + 2 * lid : first + 2 * (lid - count) + 1;
    if (i >= n)
        return;

    float even = for_even(in[i], terms), odd = for_odd(in[i], terms);
    out[i] = i % 2 == 0 ? even : odd;
}
