// Equal values of a and b choose the same place.
int count_before(global const int *sorted, int n, int value, bool or_equal)
{
    int low = 0, high = n;
    while (low < high) {
        int middle = low + (high - low) / 2;
        int other = sorted[middle];
        if (other < value || (or_equal && other == value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

kernel void merge(global const int *a, global const int *b, global int *out,
                  int na, int nb)
{
    int i = get_global_id(0);

    if (i < na) {
        int value = a[i];
        out[i + count_before(b, nb, value, false)] = value;
    } else if (i < na + nb) {
        int value = b[i - na];
        out[i - na + count_before(a, na, value, false)] = value;
    }
}
