// with: -D WIDE=1
// expect: y=[count(x)] 2 * x[i]
#if WIDE && defined(__OPENCL_VERSION__)
typedef long number;
#else
typedef short number;
#endif
kernel void twice(global const number *x, global number *y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }
