// Two jobs that each take `terms` rounds. Leave them as they are.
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

// Elements with an even index get for_even, and the others for_odd.
kernel void alternate(global const float *in, global float *out,
                      int n, int terms)
{
    int lid = get_local_id(0), size = get_local_size(0);
    int first = get_group_id(0) * size;

    // The group's first half takes its even elements, and the second
    // half the odd ones. Each half is made of whole sub-groups.
    int count = size / 2;
    int i = lid < count ? first + 2 * lid : first + 2 * (lid - count) + 1;
    if (i >= n)
        return;

    if (i % 2 == 0)
        out[i] = for_even(in[i], terms);
    else
        out[i] = for_odd(in[i], terms);
}
