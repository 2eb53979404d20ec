// Slow kernels for the benchmark of advice. Each has one main fault, and a twin whose name ends in _fixed.
// cases.toml says what the fault is, and how both are launched.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ID ((int)get_global_id(0))
#define ME ((int)get_local_id(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define IN global const float *x
#define OUT global float *y

kernel void columns(IN, OUT, int n) { int i = ID * n + get_global_id(1); y[i] = 2 * x[i]; }
kernel void columns_fixed(IN, OUT, int n) { int i = get_global_id(1) * n + ID; y[i] = 2 * x[i]; }

kernel void chunks(IN, OUT) { for (int k = 0; k < 32; ++k) y[32 * ID + k] = x[32 * ID + k] + 1; }
kernel void chunks_fixed(IN, OUT)
{
    for (int k = 0, i = ID; k < 32; ++k, i += get_global_size(0))
        y[i] = x[i] + 1;
}

kernel void transpose(IN, OUT, int n) { int row = get_global_id(1); y[ID * n + row] = x[row * n + ID]; }
#define TILED_TRANSPOSE(name, pitch) \
    kernel void name(IN, OUT, int n) { \
        local float tile[32][pitch]; \
        int left = 32 * get_group_id(0), top = 32 * get_group_id(1); \
        for (int k = 0, r = get_local_id(1); k < 4; ++k, r += 8) tile[r][ME] = x[(top + r) * n + left + ME]; \
        SYNC(); \
        for (int k = 0, r = get_local_id(1); k < 4; ++k, r += 8) y[(left + r) * n + top + ME] = tile[ME][r]; \
    }
TILED_TRANSPOSE(transpose_fixed, 33)
TILED_TRANSPOSE(tile, 32)
TILED_TRANSPOSE(tile_fixed, 33)

float product_at(IN, int row, int col, int n)
{
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += x[row * n + k] * x[k * n + col];
    return sum;
}
kernel void swapped(IN, OUT, int n) { y[ID * n + get_global_id(1)] = product_at(x, ID, get_global_id(1), n); }
kernel void swapped_fixed(IN, OUT, int n) { y[get_global_id(1) * n + ID] = product_at(x, get_global_id(1), ID, n); }
kernel void product(IN, OUT, int n) { y[get_global_id(1) * n + ID] = product_at(x, get_global_id(1), ID, n); }
kernel void product_fixed(IN, OUT, int n)
{
    int top = 4 * get_global_id(1);
    float4 sums[4] = {0, 0, 0, 0};
    for (int k = 0; k < n; k += 4) {
        global const float4 *b = (global const float4 *)(x + k * n) + ID;
        float4 b0 = b[0], b1 = b[n / 4], b2 = b[n / 2], b3 = b[n / 4 * 3];
        #pragma unroll
        for (int r = 0; r < 4; ++r) {
            float4 a = *(global const float4 *)(x + (top + r) * n + k);
            sums[r] = sums[r] + a.x * b0 + a.y * b1 + a.z * b2 + a.w * b3;
        }
    }
    #pragma unroll
    for (int r = 0; r < 4; ++r)
        ((global float4 *)(y + (top + r) * n))[ID] = sums[r];
}

#define HISTORY(name, pitch) \
    kernel void name(IN, OUT) { \
        local float past[128 * pitch]; \
        float value = x[ID]; \
        for (int k = 0; k < 16; ++k) past[ME * pitch + k] = value + k; \
        SYNC(); \
        for (int k = 0; k < 64; ++k) value += past[(ME ^ 1) * pitch + (k * 7 + get_group_id(0)) % 16]; \
        y[ID] = value; \
    }
HISTORY(history, 16)
HISTORY(history_fixed, 17)

float rising(float v) { for (int k = 0; k < 256; ++k) v = v * 0.5f + 1; return v; }
float falling(float v) { for (int k = 0; k < 256; ++k) v = v * v * 0.25f; return v; }
kernel void parity(IN, OUT)
{
    if (ID % 2 == 0)
        y[ID] = rising(x[ID]);
    else
        y[ID] = falling(x[ID]);
}
kernel void parity_fixed(IN, OUT)
{
    int i = ID / 64 * 64 + ID % 32 * 2 + ID / 32 % 2;
    if (i % 2 == 0)
        y[i] = rising(x[i]);
    else
        y[i] = falling(x[i]);
}

float after_rounds(float v, int rounds) { for (int k = 0; k < rounds; ++k) v = v * 0.999f + 1; return v; }
kernel void uneven(IN, OUT) { y[ID] = after_rounds(x[ID], ID % 8 == 3 ? 2048 : 8); }
kernel void uneven_fixed(IN, OUT)
{
    int i = ID - ME + ME % 32 * 8 + ME / 32;
    y[i] = after_rounds(x[i], i % 8 == 3 ? 2048 : 8);
}

kernel void narrow(IN, OUT) { y[ID] = rising(x[ID]); }
kernel void narrow_fixed(IN, OUT) { y[ID] = rising(x[ID]); }

float group_sum(float value, local float *parts)
{
    parts[ME] = value;
    for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
        SYNC();
        if (ME < width)
            parts[ME] += parts[ME + width];
    }
    return ME == 0 ? parts[0] : 0;
}
kernel void leader(IN, OUT)
{
    if (ME == 0) {
        float sum = 0;
        for (int k = 0; k < 1024; ++k)
            sum += x[1024 * get_group_id(0) + k];
        y[get_group_id(0)] = sum;
    }
}
#define SHARED_SUM(name, count) \
    kernel void name(IN, OUT) { \
        local float parts[256]; \
        float sum = 0; \
        for (int k = ME; k < count; k += get_local_size(0)) sum += x[count * get_group_id(0) + k]; \
        sum = group_sum(sum, parts); \
        if (ME == 0) y[get_group_id(0)] = sum; \
    }
SHARED_SUM(leader_fixed, 1024)

kernel void tree(IN, OUT)
{
    local float parts[1024];
    float sum = group_sum(x[ID], parts);
    if (ME == 0)
        y[get_group_id(0)] = sum;
}
SHARED_SUM(tree_fixed, 1024)

kernel void scan(IN, OUT)
{
    local float parts[1024];
    float sum = x[ID];
    for (int step = 1; step < 1024; step *= 2) {
        parts[ME] = sum;
        SYNC();
        if (ME >= step)
            sum += parts[ME - step];
        SYNC();
    }
    y[ID] = sum;
}
kernel void scan_fixed(IN, OUT)
{
    local float parts[128];
    float4 a = ((global const float4 *)x)[2 * ID], b = ((global const float4 *)x)[2 * ID + 1];
    a.y += a.x, a.z += a.y, a.w += a.z, b.x += a.w, b.y += b.x, b.z += b.y, b.w += b.z;
    float sum = b.w, before = 0;
    for (int step = 1; step < 128; step *= 2) {
        parts[ME] = sum + before;
        SYNC();
        if (ME >= step)
            before += parts[ME - step];
        SYNC();
    }
    ((global float4 *)y)[2 * ID] = a + before;
    ((global float4 *)y)[2 * ID + 1] = b + before;
}

#define STRIDED(name, value) \
    kernel void name(IN, OUT, int n) { for (int i = ID; i < n; i += get_global_size(0)) y[i] = value; }
STRIDED(few, 2 * x[i])
STRIDED(few_fixed, 2 * x[i])
STRIDED(single, rising(x[i]))
STRIDED(single_fixed, rising(x[i]))

#define WITH_SCRATCH(name, size) \
    kernel void name(IN, OUT) { \
        local float scratch[size]; \
        scratch[ME * (size / 128) + ME % 32 % (size / 128)] = x[ID]; \
        SYNC(); \
        int other = ME ^ 1; \
        y[ID] = scratch[other * (size / 128) + other % 32 % (size / 128)]; \
    }
WITH_SCRATCH(scratch, 12288)
WITH_SCRATCH(scratch_fixed, 128)

kernel void tiny(IN, OUT) { y[ID] = 2 * x[ID]; }
kernel void tiny_fixed(IN, OUT) { y[ID] = 2 * x[ID]; }

kernel void indexed(IN, OUT)
{
    float powers[32], value = x[ID];
    for (int k = 0; k < 32; ++k)
        powers[k] = value + k;
    for (int k = 0; k < 32; ++k)
        value += powers[(k + ID) % 32];
    y[ID] = value;
}
kernel void indexed_fixed(IN, OUT)
{
    float value = x[ID];
    for (int k = 0; k < 32; ++k)
        value += x[ID] + k;
    y[ID] = value;
}

kernel void counter(IN, global int *y) { atomic_max(y + (x[ID] < 0.5f), (int)(x[ID] * 1e6f)); }
kernel void counter_fixed(IN, global int *y)
{
    local int most[2];
    most[0] = most[1] = 0;
    int low = 0, high = 0;
    for (int k = 0, i = ID; k < 16; ++k, i += get_global_size(0)) {
        low = max(low, x[i] < 0.5f ? (int)(x[i] * 1e6f) : 0);
        high = max(high, x[i] < 0.5f ? 0 : (int)(x[i] * 1e6f));
    }
    SYNC();
    atomic_max(most, high);
    atomic_max(most + 1, low);
    SYNC();
    if (ME < 2)
        atomic_max(y + ME, most[ME]);
}

kernel void bins(IN, global int *y) { atomic_inc(y + (int)(x[ID] * 255)); }
kernel void bins_fixed(IN, global int *y)
{
    local int counts[256];
    counts[ME] = 0;
    SYNC();
    for (int k = 0, i = ID; k < 64; ++k, i += get_global_size(0))
        atomic_inc(counts + (int)(x[i] * 255));
    SYNC();
    atomic_add(y + ME, counts[ME]);
}

kernel void window(IN, OUT, int n)
{
    float sum = 0;
    for (int k = 0; k < 64; ++k)
        sum += x[(ID + k) & (n - 1)];
    y[ID] = sum;
}
kernel void window_fixed(IN, OUT, int n)
{
    global const float4 *from = (global const float4 *)x;
    float4 first = from[ID], last = from[(ID + 16) & (n / 4 - 1)], sums = first;
    for (int k = 1; k < 16; ++k)
        sums += from[(ID + k) & (n / 4 - 1)];
    float4 moved = last - first;
    ((global float4 *)y)[ID] = sums.x + sums.y + sums.z + sums.w
                               + (float4)(0, moved.x, moved.x + moved.y, moved.x + moved.y + moved.z);
}

kernel void in_place(IN, OUT, int n) { for (int k = 0; k < 64; ++k) y[ID] += x[k * n + ID]; }
kernel void in_place_fixed(IN, OUT, int n)
{
    float sum = y[ID];
    for (int k = 0; k < 64; ++k)
        sum += x[k * n + ID];
    y[ID] = sum;
}

#define ITERATED(name, step) \
    kernel void name(IN, OUT) { float v = x[ID]; for (int k = 0; k < 32; ++k) v = step; y[ID] = v; }
ITERATED(stray, v * 0.9 + 0.1)
ITERATED(stray_fixed, v * 0.9f + 0.1f)
ITERATED(square, pow(v, 2.0f) * 0.5f + 0.25f)
ITERATED(square_fixed, v * v * 0.5f + 0.25f)
ITERATED(waves, sin(v) + cos(v))
ITERATED(waves_fixed, native_sin(v) + native_cos(v))

kernel void divided(IN, OUT, int n) { float v = x[ID]; for (int k = 0; k < 64; ++k) v = v / n + 1; y[ID] = v; }
kernel void divided_fixed(IN, OUT, int n)
{
    float v = x[ID], inverse = 1.0f / n;
    for (int k = 0; k < 64; ++k)
        v = v * inverse + 1;
    y[ID] = v;
}

kernel void bytes(global const uchar *x, global uchar *y) { y[ID] = 255 - x[ID]; }
kernel void bytes_fixed(global const uchar *x, global uchar *y) { ((global uint4 *)y)[ID] = ~((global const uint4 *)x)[ID]; }

kernel void rows(IN, OUT)
{
    float sum = 0;
    for (int k = 0; k < 1024; ++k)
        sum += x[1024 * ID + k];
    y[ID] = sum;
}
kernel void rows_fixed(IN, OUT)
{
    float8 sums = 0;
    for (int k = 0; k < 128; ++k)
        sums += vload8(128 * ID + k, x);
    y[ID] = dot(sums.lo + sums.hi, (float4)1);
}

kernel void lanes(IN, OUT) { y[ID] = after_rounds(x[ID], 64 + (x[ID] > 2)); }
kernel void lanes_fixed(IN, OUT)
{
    float8 v = vload8(ID, x);
    for (int k = 0, rounds = 64 + any(v > 2); k < rounds; ++k)
        v = v * 0.999f + 1;
    vstore8(v, ID, y);
}

kernel void down(IN, OUT, int n)
{
    for (int row = 0; row < n; ++row)
        y[row * n + ID] = 2 * x[row * n + ID];
}
kernel void down_fixed(IN, OUT, int n)
{
    for (int col = 0; col < n; ++col)
        y[ID * n + col] = 2 * x[ID * n + col];
}
