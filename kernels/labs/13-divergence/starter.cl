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

    // TODO: choose this work-item's element, so that all the lanes
    // of a sub-group need the same function.

    // TODO: guard it, and compute it.
}
