// Guards the work-item's own number, and not the element that it takes.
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
    if (first + lid >= n)
        return;

    if (i % 2 == 0)
        out[i] = for_even(in[i], terms);
    else
        out[i] = for_odd(in[i], terms);
}
