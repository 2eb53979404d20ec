// infers: xyz=[1536] randint(-9, 10)
// expect: out=[512] xyz[i] + xyz[i + 512] * xyz[i + 1024]
#define COUNT 512
#define PART(k) xyz[(k) * COUNT + get_global_id(0)]
kernel void combine(global const float *xyz, global float *out) { out[get_global_id(0)] = PART(0) + PART(1) * PART(2); }
