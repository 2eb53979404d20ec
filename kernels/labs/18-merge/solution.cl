// The number of elements that are less than the value, or also equal
// to it.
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

// Merges the sorted arrays a and b into out. There is one work-item for
// each of the na + nb elements.
kernel void merge(global const int *a, global const int *b, global int *out,
                  int na, int nb)
{
    int i = get_global_id(0);

    // Among equal values, those of a come first.
    if (i < na) {
        int value = a[i];
        out[i + count_before(b, nb, value, false)] = value;
    } else if (i < na + nb) {
        int value = b[i - na];
        out[i - na + count_before(a, na, value, true)] = value;
    }
}
