// Counts the elements above a threshold. Adding one is a read and then
// a write, and another work-item can come between the two.
kernel void count_above(global const float *x,
                        global int *count,
                        float threshold)
{
    int i = get_global_id(0);
    if (x[i] > threshold)
        count[0] += 1;
}
