// The group reads its row once, four values at a time, and keeps it in
// registers. Each exp is computed once, and one division serves all of a
// work-item's values. n must be a multiple of 4 and at most
// 4 * GROUP * EACH; with any other n, y is left unwritten.

// Combines the values of the whole group, in two rounds.
float combined(float value, bool adds, local float *parts)
{
    int me = get_local_id(0);
    parts[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 16) {
        for (int i = me + 16; i < GROUP; i += 16)
            value = adds ? value + parts[i] : fmax(value, parts[i]);
        parts[GROUP + me] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = parts[GROUP];
    for (int i = GROUP + 1; i < GROUP + 16; ++i)
        value = adds ? value + parts[i] : fmax(value, parts[i]);
    return value;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void softmax(global const float *x, global float *y, int rows, int n)
{
    local float parts[GROUP + 16];
    int me = get_local_id(0);
    int count = n % 4 == 0 && n <= 4 * GROUP * EACH ? n / 4 : 0;
    global const float4 *from = (global const float4 *)x + get_group_id(0) * count;
    global float4 *to = (global float4 *)y + get_group_id(0) * count;

    float4 values[EACH], most = -INFINITY;
    #pragma unroll
    for (int k = 0; k < EACH; ++k) {
        values[k] = me + k * GROUP < count ? from[me + k * GROUP] : -INFINITY;
        most = fmax(most, values[k]);
    }
    float largest = fmax(fmax(most.x, most.y), fmax(most.z, most.w));
    largest = combined(largest, false, parts);

    float4 sums = 0.0f;
    #pragma unroll
    for (int k = 0; k < EACH; ++k) {
        values[k] = exp(values[k] - largest);
        sums += values[k];
    }
    float scale = 1.0f / combined(sums.x + sums.y + sums.z + sums.w, true, parts);

    #pragma unroll
    for (int k = 0; k < EACH; ++k) {
        if (me + k * GROUP < count)
            to[me + k * GROUP] = values[k] * scale;
    }
}
