// What nvcc gives a kernel without any #include, spelled in OpenCL's built-in functions and those of
// core/model/WarpFunctions.h. Nothing here has debug information, so a fault is placed on the line of its caller.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ inline
#define __inline__ inline
#define __noinline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define KERNELPAD_FIRST(first, ...) first
#define __launch_bounds__(...) __attribute__((launch_bounds(KERNELPAD_FIRST(__VA_ARGS__, 0))))
#define __builtin_assume(condition) ((void)0)
#define __builtin_expect(value, expected) (value)
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))

#define KERNELPAD_INSTANCE(number, name, ...) \
    void kernelpad_instance##number() { (void)name; (void)&__VA_ARGS__; }
#define KERNELPAD_MEMBER __host__ __device__ __attribute__((nodebug))
#define KERNELPAD_INLINE inline __device__ __attribute__((nodebug))
#define KERNELPAD_PURE __device__ __attribute__((const))

// The C library

#define NULL nullptr
#define CUDART_VERSION 13000
typedef unsigned long size_t, uintptr_t, uint64_t;
typedef long ptrdiff_t, intptr_t, int64_t;
typedef unsigned int uint32_t, uint;
typedef int int32_t;
typedef unsigned short uint16_t, ushort;
typedef short int16_t;
typedef unsigned char uint8_t;
typedef signed char int8_t;

extern "C" {
__device__ int printf(const char *, ...) __attribute__((format(printf, 1, 2)));
__device__ void *malloc(size_t) __asm__("kernelpad_refuse_allocation");
__device__ void free(void *) __asm__("kernelpad_refuse_freeing");
__device__ long clock() __asm__("kernelpad_refuse_clock");
__device__ long clock64() __asm__("kernelpad_refuse_clock");
__device__ void kernelpad_refuse_textures();
__device__ void kernelpad_fail();
__device__ void kernelpad_meet(unsigned mask, unsigned long value, unsigned ordersWrites);
__device__ unsigned long kernelpad_offer_of(unsigned lane);
__device__ unsigned kernelpad_members();
__device__ unsigned kernelpad_ballot();
__device__ void kernelpad_order(unsigned flags);
}
typedef long clock_t;

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : kernelpad_fail())
#endif
KERNELPAD_INLINE void __trap() { kernelpad_fail(); }
KERNELPAD_INLINE void __nanosleep(unsigned) {}
KERNELPAD_INLINE void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
KERNELPAD_INLINE void *memset(void *to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

template<bool, class T = void> struct kernelpad_if {};
template<class T> struct kernelpad_if<true, T> { using type = T; };
template<class T> struct kernelpad_same { using type = T; };

// Vectors

#define KERNELPAD_VECTORS(name, T) \
    struct name##1 { T x; }; \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
    struct name##3 { T x, y, z; }; \
    struct alignas(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; }; \
    inline KERNELPAD_MEMBER name##1 make_##name##1(T x) { return {x}; } \
    inline KERNELPAD_MEMBER name##2 make_##name##2(T x, T y) { return {x, y}; } \
    inline KERNELPAD_MEMBER name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    inline KERNELPAD_MEMBER name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
KERNELPAD_VECTORS(char, signed char)
KERNELPAD_VECTORS(uchar, unsigned char)
KERNELPAD_VECTORS(short, short)
KERNELPAD_VECTORS(ushort, unsigned short)
KERNELPAD_VECTORS(int, int)
KERNELPAD_VECTORS(uint, unsigned)
KERNELPAD_VECTORS(long, long)
KERNELPAD_VECTORS(ulong, unsigned long)
KERNELPAD_VECTORS(longlong, long long)
KERNELPAD_VECTORS(ulonglong, unsigned long long)
KERNELPAD_VECTORS(float, float)
KERNELPAD_VECTORS(double, double)

struct dim3
{
    unsigned x, y, z;
    KERNELPAD_MEMBER constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    KERNELPAD_MEMBER constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
    KERNELPAD_MEMBER constexpr operator uint3() const { return {x, y, z}; }
};

// Indexes

#define KERNELPAD_INDEX(name, query) \
    KERNELPAD_PURE size_t kernelpad_##name(unsigned) __asm__(query); \
    struct kernelpad_##name##_type \
    { \
        __declspec(property(get = kernelpad_x)) unsigned x; \
        __declspec(property(get = kernelpad_y)) unsigned y; \
        __declspec(property(get = kernelpad_z)) unsigned z; \
        static KERNELPAD_INLINE unsigned kernelpad_x() { return kernelpad_##name(0); } \
        static KERNELPAD_INLINE unsigned kernelpad_y() { return kernelpad_##name(1); } \
        static KERNELPAD_INLINE unsigned kernelpad_z() { return kernelpad_##name(2); } \
        KERNELPAD_INLINE operator uint3() const { return {x, y, z}; } \
        KERNELPAD_INLINE operator dim3() const { return {x, y, z}; } \
    }; \
    extern const __device__ kernelpad_##name##_type name;
KERNELPAD_INDEX(threadIdx, "_Z12get_local_idj")
KERNELPAD_INDEX(blockIdx, "_Z12get_group_idj")
KERNELPAD_INDEX(blockDim, "_Z14get_local_sizej")
KERNELPAD_INDEX(gridDim, "_Z14get_num_groupsj")
constexpr int warpSize = 32;

KERNELPAD_INLINE unsigned kernelpad_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
KERNELPAD_INLINE unsigned kernelpad_threads() { return blockDim.x * blockDim.y * blockDim.z; }
KERNELPAD_INLINE unsigned kernelpad_lane() { return kernelpad_rank() & 31; }

// Integers

#define KERNELPAD_ORDERED(T, code) \
    KERNELPAD_PURE T min(T, T) __asm__("_Z3min" code code); \
    KERNELPAD_PURE T max(T, T) __asm__("_Z3max" code code);
KERNELPAD_ORDERED(int, "i")
KERNELPAD_ORDERED(unsigned, "j")
KERNELPAD_ORDERED(long, "l")
KERNELPAD_ORDERED(unsigned long, "m")
KERNELPAD_INLINE long long min(long long a, long long b) { return min(long(a), long(b)); }
KERNELPAD_INLINE long long max(long long a, long long b) { return max(long(a), long(b)); }
KERNELPAD_INLINE unsigned long long min(unsigned long long a, unsigned long long b) { return min(size_t(a), size_t(b)); }
KERNELPAD_INLINE unsigned long long max(unsigned long long a, unsigned long long b) { return max(size_t(a), size_t(b)); }
KERNELPAD_INLINE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
KERNELPAD_INLINE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
KERNELPAD_PURE int abs(int) __asm__("_Z3absi");
KERNELPAD_PURE long abs(long) __asm__("_Z3absl");
KERNELPAD_INLINE long long abs(long long x) { return abs(long(x)); }
KERNELPAD_INLINE long labs(long x) { return abs(x); }
KERNELPAD_INLINE long long llabs(long long x) { return abs(x); }

KERNELPAD_PURE int __popc(unsigned) __asm__("_Z8popcountj");
KERNELPAD_PURE long kernelpad_popcount(unsigned long) __asm__("_Z8popcountm");
KERNELPAD_PURE int __clz(int) __asm__("_Z3clzi");
KERNELPAD_PURE long kernelpad_clz(long) __asm__("_Z3clzl");
KERNELPAD_PURE int __mulhi(int, int) __asm__("_Z6mul_hiii");
KERNELPAD_PURE unsigned __umulhi(unsigned, unsigned) __asm__("_Z6mul_hijj");
KERNELPAD_PURE long __mul64hi(long, long) __asm__("_Z6mul_hill");
KERNELPAD_PURE unsigned long __umul64hi(unsigned long, unsigned long) __asm__("_Z6mul_himm");
KERNELPAD_PURE int __mul24(int, int) __asm__("_Z5mul24ii");
KERNELPAD_PURE unsigned __umul24(unsigned, unsigned) __asm__("_Z5mul24jj");
KERNELPAD_INLINE int __popcll(unsigned long long x) { return kernelpad_popcount(x); }
KERNELPAD_INLINE int __clzll(long long x) { return kernelpad_clz(x); }
KERNELPAD_INLINE int __ffs(int x) { return 32 - __clz(x & (0U - x)); }
KERNELPAD_INLINE int __ffsll(long long x) { return 64 - __clzll(x & (0UL - x)); }
KERNELPAD_INLINE unsigned __sad(int a, int b, unsigned sum) { return sum + (unsigned(max(a, b)) - min(a, b)); }
KERNELPAD_INLINE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (max(a, b) - min(a, b)); }
KERNELPAD_INLINE unsigned __brev(unsigned x)
{
    x = x >> 1 & 0x55555555 | (x & 0x55555555) << 1;
    x = x >> 2 & 0x33333333 | (x & 0x33333333) << 2;
    x = x >> 4 & 0x0f0f0f0f | (x & 0x0f0f0f0f) << 4;
    return x >> 24 | x >> 8 & 0xff00 | (x & 0xff00) << 8 | x << 24;
}
KERNELPAD_INLINE unsigned long long __brevll(unsigned long long x) { return size_t(__brev(x)) << 32 | __brev(x >> 32); }
KERNELPAD_INLINE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by)
{
    return (size_t(high) << 32 | low) << (by & 31) >> 32;
}
KERNELPAD_INLINE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by)
{
    return (size_t(high) << 32 | low) >> (by & 31);
}
KERNELPAD_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned picks)
{
    unsigned result = 0;
    for (unsigned at = 0; at < 4; ++at)
        result |= unsigned((size_t(high) << 32 | low) >> 8 * (picks >> 4 * at & 7) & 255) << 8 * at;
    return result;
}
KERNELPAD_INLINE int __dp4a(int a, int b, int sum)
{
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum = unsigned(sum) + int8_t(a >> shift) * int8_t(b >> shift);
    return sum;
}
KERNELPAD_INLINE unsigned __dp4a(unsigned a, unsigned b, unsigned sum)
{
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += uint8_t(a >> shift) * uint8_t(b >> shift);
    return sum;
}

// Real numbers. A function of OpenCL's is named by its length, its name and the letters of its types.

#define KERNELPAD_UNARY(name, mangled) \
    KERNELPAD_PURE float name##f(float) __asm__("_Z" #mangled "f"); \
    KERNELPAD_PURE float name(float) __asm__("_Z" #mangled "f"); \
    KERNELPAD_PURE double name(double) __asm__("_Z" #mangled "d"); \
    template<class T, class = typename kernelpad_if<__is_integral(T)>::type> \
    KERNELPAD_INLINE double name(T x) { return name(double(x)); }
#define KERNELPAD_BINARY(name, mangled) \
    KERNELPAD_PURE float name##f(float, float) __asm__("_Z" #mangled "ff"); \
    KERNELPAD_PURE float name(float, float) __asm__("_Z" #mangled "ff"); \
    KERNELPAD_PURE double name(double, double) __asm__("_Z" #mangled "dd"); \
    template<class A, class B, class = typename kernelpad_if<__is_arithmetic(A) && __is_arithmetic(B)>::type> \
    KERNELPAD_INLINE double name(A a, B b) { return name(double(a), double(b)); }
#define KERNELPAD_EACH_UNARY(EACH) \
    EACH(acos, 4acos) EACH(acosh, 5acosh) EACH(asin, 4asin) EACH(asinh, 5asinh) EACH(atan, 4atan) EACH(atanh, 5atanh) \
    EACH(cbrt, 4cbrt) EACH(ceil, 4ceil) EACH(cos, 3cos) EACH(cosh, 4cosh) EACH(cospi, 5cospi) EACH(erf, 3erf) \
    EACH(erfc, 4erfc) EACH(exp, 3exp) EACH(exp2, 4exp2) EACH(exp10, 5exp10) EACH(expm1, 5expm1) EACH(fabs, 4fabs) \
    EACH(floor, 5floor) EACH(lgamma, 6lgamma) EACH(log, 3log) EACH(log2, 4log2) EACH(log10, 5log10) \
    EACH(log1p, 5log1p) EACH(logb, 4logb) EACH(nearbyint, 4rint) EACH(rint, 4rint) EACH(round, 5round) \
    EACH(rsqrt, 5rsqrt) EACH(sin, 3sin) EACH(sinh, 4sinh) EACH(sinpi, 5sinpi) EACH(sqrt, 4sqrt) EACH(tan, 3tan) \
    EACH(tanh, 4tanh) EACH(tgamma, 6tgamma) EACH(trunc, 5trunc)
#define KERNELPAD_EACH_BINARY(EACH) \
    EACH(atan2, 5atan2) EACH(copysign, 8copysign) EACH(fdim, 4fdim) EACH(fmax, 4fmax) EACH(fmin, 4fmin) \
    EACH(fmod, 4fmod) EACH(hypot, 5hypot) EACH(nextafter, 9nextafter) EACH(pow, 3pow) EACH(remainder, 9remainder)
KERNELPAD_EACH_UNARY(KERNELPAD_UNARY)
KERNELPAD_EACH_BINARY(KERNELPAD_BINARY)

#define KERNELPAD_REAL(T, f, code) \
    KERNELPAD_PURE T fma##f(T, T, T) __asm__("_Z3fma" code code code); \
    KERNELPAD_PURE T ldexp##f(T, int) __asm__("_Z5ldexp" code "i"); \
    KERNELPAD_PURE T scalbn##f(T, int) __asm__("_Z5ldexp" code "i"); \
    KERNELPAD_PURE int ilogb##f(T) __asm__("_Z5ilogb" code); \
    KERNELPAD_INLINE void sincos##f(T x, T *sine, T *cosine) { *sine = sin(x), *cosine = cos(x); } \
    KERNELPAD_INLINE void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
    KERNELPAD_INLINE T modf##f(T x, T *whole) { return *whole = trunc(x), copysign(isinf(x) ? T(0) : x - *whole, x); } \
    KERNELPAD_INLINE T frexp##f(T x, int *power) \
    { \
        return *power = x == 0 || !isfinite(x) ? 0 : ilogb##f(x) + 1, ldexp##f(x, -*power); \
    } \
    KERNELPAD_INLINE T normcdf##f(T x) { return erfc(x * T(-M_SQRT1_2)) / 2; } \
    KERNELPAD_INLINE T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); } \
    KERNELPAD_INLINE T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); } \
    KERNELPAD_INLINE T rcbrt##f(T x) { return 1 / cbrt(x); } \
    KERNELPAD_INLINE long lrint##f(T x) { return rint(x); } \
    KERNELPAD_INLINE long lround##f(T x) { return round(x); } \
    KERNELPAD_INLINE long long llrint##f(T x) { return rint(x); } \
    KERNELPAD_INLINE long long llround##f(T x) { return round(x); }
#define KERNELPAD_TESTS(T, code) \
    KERNELPAD_PURE T abs(T) __asm__("_Z4fabs" code); \
    KERNELPAD_PURE T min(T, T) __asm__("_Z4fmin" code code); \
    KERNELPAD_PURE T max(T, T) __asm__("_Z4fmax" code code); \
    KERNELPAD_INLINE bool isnan(T x) { return x != x; } \
    KERNELPAD_INLINE bool isinf(T x) { return fabs(x) == T(INFINITY); } \
    KERNELPAD_INLINE bool isfinite(T x) { return fabs(x) < T(INFINITY); } \
    KERNELPAD_INLINE bool signbit(T x) { return copysign(T(1), x) < 0; }
KERNELPAD_TESTS(float, "f")
KERNELPAD_TESTS(double, "d")
KERNELPAD_REAL(float, f, "f")
KERNELPAD_REAL(double, , "d")
KERNELPAD_PURE float fma(float, float, float) __asm__("_Z3fmafff");
KERNELPAD_PURE float ldexp(float, int) __asm__("_Z5ldexpfi");
KERNELPAD_INLINE float frexp(float x, int *power) { return frexpf(x, power); }
KERNELPAD_INLINE float modf(float x, float *whole) { return modff(x, whole); }
KERNELPAD_INLINE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
KERNELPAD_PURE float pow(float, int) __asm__("_Z4pownfi");

// Two kinds of number are compared as their sum's type.
#define KERNELPAD_MIXED(name) \
    template<class A, class B, \
             class = typename kernelpad_if<__is_arithmetic(A) && __is_arithmetic(B) && !__is_same(A, B)>::type> \
    KERNELPAD_INLINE auto name(A a, B b) { return name(decltype(a + b)(a), decltype(a + b)(b)); }
KERNELPAD_MIXED(min)
KERNELPAD_MIXED(max)

// NVIDIA's quick versions are only less exact.
#define KERNELPAD_QUICK(name, length) KERNELPAD_PURE float __##name##f(float) __asm__("_Z" #length "native_" #name "f");
KERNELPAD_QUICK(cos, 10) KERNELPAD_QUICK(sin, 10) KERNELPAD_QUICK(tan, 10) KERNELPAD_QUICK(exp, 10)
KERNELPAD_QUICK(exp10, 12) KERNELPAD_QUICK(log, 10) KERNELPAD_QUICK(log2, 11) KERNELPAD_QUICK(log10, 12)
KERNELPAD_INLINE float __tanhf(float x) { return tanhf(x); }
KERNELPAD_INLINE float __powf(float x, float y) { return powf(x, y); }
KERNELPAD_INLINE void __sincosf(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
KERNELPAD_INLINE float __fdividef(float a, float b) { return a / b; }
KERNELPAD_INLINE float fdividef(float a, float b) { return a / b; }
KERNELPAD_INLINE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
KERNELPAD_INLINE float __frsqrt_rn(float x) { return rsqrt(double(x)); }
KERNELPAD_INLINE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
KERNELPAD_INLINE double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
#define KERNELPAD_ROUNDED(T, letter) \
    KERNELPAD_INLINE T __##letter##add_rn(T a, T b) { return a + b; } \
    KERNELPAD_INLINE T __##letter##sub_rn(T a, T b) { return a - b; } \
    KERNELPAD_INLINE T __##letter##mul_rn(T a, T b) { return a * b; } \
    KERNELPAD_INLINE T __##letter##div_rn(T a, T b) { return a / b; } \
    KERNELPAD_INLINE T __##letter##rcp_rn(T x) { return 1 / x; } \
    KERNELPAD_INLINE T __##letter##sqrt_rn(T x) { return sqrt(x); }
KERNELPAD_ROUNDED(float, f)
KERNELPAD_ROUNDED(double, d)

#define KERNELPAD_CAST(name, From, To) KERNELPAD_INLINE To name(From x) { return __builtin_bit_cast(To, x); }
KERNELPAD_CAST(__float_as_int, float, int)
KERNELPAD_CAST(__float_as_uint, float, unsigned)
KERNELPAD_CAST(__int_as_float, int, float)
KERNELPAD_CAST(__uint_as_float, unsigned, float)
KERNELPAD_CAST(__double_as_longlong, double, long long)
KERNELPAD_CAST(__longlong_as_double, long long, double)
KERNELPAD_INLINE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
KERNELPAD_INLINE int __double2loint(double x) { return __double_as_longlong(x); }
KERNELPAD_INLINE double __hiloint2double(int high, int low) { return __longlong_as_double(size_t(high) << 32 | uint(low)); }

// `length` is that of the name up to its rounding mode.
#define KERNELPAD_CONVERSIONS(name, From, To, length, code) \
    KERNELPAD_PURE To __##name##_rn(From) __asm__("_Z" length "_rte" code); \
    KERNELPAD_PURE To __##name##_rz(From) __asm__("_Z" length "_rtz" code); \
    KERNELPAD_PURE To __##name##_ru(From) __asm__("_Z" length "_rtp" code); \
    KERNELPAD_PURE To __##name##_rd(From) __asm__("_Z" length "_rtn" code);
KERNELPAD_CONVERSIONS(float2int, float, int, "19convert_int_sat", "f")
KERNELPAD_CONVERSIONS(float2uint, float, unsigned, "20convert_uint_sat", "f")
KERNELPAD_CONVERSIONS(float2ll, float, long long, "20convert_long_sat", "f")
KERNELPAD_CONVERSIONS(float2ull, float, unsigned long long, "21convert_ulong_sat", "f")
KERNELPAD_CONVERSIONS(double2int, double, int, "19convert_int_sat", "d")
KERNELPAD_CONVERSIONS(double2uint, double, unsigned, "20convert_uint_sat", "d")
KERNELPAD_CONVERSIONS(double2ll, double, long long, "20convert_long_sat", "d")
KERNELPAD_CONVERSIONS(double2float, double, float, "17convert_float", "d")
KERNELPAD_CONVERSIONS(int2float, int, float, "17convert_float", "i")
KERNELPAD_CONVERSIONS(uint2float, unsigned, float, "17convert_float", "j")
KERNELPAD_CONVERSIONS(ll2float, long long, float, "17convert_float", "l")
KERNELPAD_INLINE double __int2double_rn(int x) { return x; }
KERNELPAD_INLINE double __uint2double_rn(unsigned x) { return x; }

// Memory. The hints for the caches change no value.

#define KERNELPAD_LOAD(name) template<class T> KERNELPAD_INLINE T name(const T *from) { return *from; }
#define KERNELPAD_STORE(name) \
    template<class T> KERNELPAD_INLINE void name(T *to, typename kernelpad_same<T>::type value) { *to = value; }
KERNELPAD_LOAD(__ldg) KERNELPAD_LOAD(__ldca) KERNELPAD_LOAD(__ldcg) KERNELPAD_LOAD(__ldcs) KERNELPAD_LOAD(__ldcv)
KERNELPAD_STORE(__stcg) KERNELPAD_STORE(__stcs) KERNELPAD_STORE(__stwb) KERNELPAD_STORE(__stwt)

KERNELPAD_INLINE void __threadfence() { kernelpad_order(1); }
KERNELPAD_INLINE void __threadfence_system() { kernelpad_order(1); }
KERNELPAD_INLINE void __threadfence_block() { kernelpad_order(1 | 4); }

#define KERNELPAD_UPDATE(name, mangled, T, code) \
    __device__ T name(T *, T) __asm__("_Z" #mangled "PU3AS4V" code code);
#define KERNELPAD_BITWISE(T, code) \
    KERNELPAD_UPDATE(atomicMin, 10atomic_min, T, code) \
    KERNELPAD_UPDATE(atomicMax, 10atomic_max, T, code) \
    KERNELPAD_UPDATE(atomicAnd, 10atomic_and, T, code) \
    KERNELPAD_UPDATE(atomicOr, 9atomic_or, T, code) \
    KERNELPAD_UPDATE(atomicXor, 10atomic_xor, T, code)
#define KERNELPAD_ATOMICS(T, code) \
    KERNELPAD_BITWISE(T, code) \
    KERNELPAD_UPDATE(atomicAdd, 10atomic_add, T, code) \
    KERNELPAD_UPDATE(atomicSub, 10atomic_sub, T, code) \
    KERNELPAD_UPDATE(atomicExch, 11atomic_xchg, T, code) \
    __device__ T atomicCAS(T *, T, T) __asm__("_Z14atomic_cmpxchgPU3AS4V" code code code);
KERNELPAD_ATOMICS(int, "i")
KERNELPAD_ATOMICS(unsigned, "j")
KERNELPAD_ATOMICS(unsigned long long, "m")
KERNELPAD_BITWISE(long long, "l")
KERNELPAD_UPDATE(atomicAdd, 10atomic_add, float, "f")
KERNELPAD_UPDATE(atomicAdd, 10atomic_add, double, "d")
KERNELPAD_INLINE float atomicExch(float *at, float value)
{
    return __int_as_float(atomicExch((int *)at, __float_as_int(value)));
}

#define KERNELPAD_REPLACE(at, next) \
    unsigned old = 0; \
    for (unsigned seen; (seen = atomicCAS(at, old, next)) != old;) \
        old = seen;
KERNELPAD_INLINE unsigned atomicInc(unsigned *at, unsigned last)
{
    KERNELPAD_REPLACE(at, old >= last ? 0 : old + 1)
    return old;
}
KERNELPAD_INLINE unsigned atomicDec(unsigned *at, unsigned last)
{
    KERNELPAD_REPLACE(at, old == 0 || old > last ? last : old - 1)
    return old;
}
/// Replaces 16 bits, through the word that holds them.
template<class Change>
KERNELPAD_INLINE unsigned short kernelpad_replace_short(void *at, Change change)
{
    const unsigned shift = (size_t(at) & 2) * 8;
    unsigned *word = (unsigned *)((char *)at - shift / 8);
    KERNELPAD_REPLACE(word, old & ~(0xffffU << shift) | unsigned(ushort(change(ushort(old >> shift)))) << shift)
    return old >> shift;
}
KERNELPAD_INLINE unsigned short atomicCAS(unsigned short *at, unsigned short expected, unsigned short value)
{
    return kernelpad_replace_short(at, [=](ushort old) __attribute__((nodebug)) { return old == expected ? value : old; });
}

#define KERNELPAD_SCOPED(name) \
    template<class T, class... Values> \
    KERNELPAD_INLINE T name##_system(T *at, Values... values) { return name(at, T(values)...); } \
    template<class T, class... Values> \
    KERNELPAD_INLINE T name##_block(T *at, Values... values) { return kernelpad_order(4 | 8), name(at, T(values)...); }
KERNELPAD_SCOPED(atomicAdd) KERNELPAD_SCOPED(atomicSub) KERNELPAD_SCOPED(atomicExch) KERNELPAD_SCOPED(atomicMin)
KERNELPAD_SCOPED(atomicMax) KERNELPAD_SCOPED(atomicInc) KERNELPAD_SCOPED(atomicDec) KERNELPAD_SCOPED(atomicCAS)
KERNELPAD_SCOPED(atomicAnd) KERNELPAD_SCOPED(atomicOr) KERNELPAD_SCOPED(atomicXor)

// Warps

template<int Bytes> struct kernelpad_word;
template<> struct kernelpad_word<1> { using type = unsigned char; };
template<> struct kernelpad_word<2> { using type = unsigned short; };
template<> struct kernelpad_word<4> { using type = unsigned; };
template<> struct kernelpad_word<8> { using type = unsigned long; };

template<class T>
KERNELPAD_INLINE unsigned long kernelpad_bits(T value)
{
    return __builtin_bit_cast(typename kernelpad_word<sizeof(T)>::type, value);
}
template<class T>
KERNELPAD_INLINE T kernelpad_offer(unsigned lane)
{
    return __builtin_bit_cast(T, typename kernelpad_word<sizeof(T)>::type(kernelpad_offer_of(lane)));
}
// To `kernelpad_meet`, the mask 0 means whichever lanes come. A mask of the user's must never mean that.
KERNELPAD_INLINE unsigned kernelpad_mask(unsigned mask) { return mask != 0 ? mask : 1U << (kernelpad_lane() ^ 1); }

#define KERNELPAD_SHUFFLE(name, Pick, source) \
    template<class T> \
    KERNELPAD_INLINE T name(unsigned mask, T value, Pick pick, int width = 32) \
    { \
        const unsigned lane = kernelpad_lane(), last = width - 1; \
        kernelpad_meet(kernelpad_mask(mask), kernelpad_bits(value), 0); \
        return kernelpad_offer<T>(source); \
    }
KERNELPAD_SHUFFLE(__shfl_sync, int, lane & ~last | pick & last)
KERNELPAD_SHUFFLE(__shfl_up_sync, unsigned, (lane & last) >= (pick & 31) ? lane - (pick & 31) : lane)
KERNELPAD_SHUFFLE(__shfl_down_sync, unsigned, (lane & last) + (pick & 31) <= last ? lane + (pick & 31) : lane)
KERNELPAD_SHUFFLE(__shfl_xor_sync, int, (lane ^ pick & 31) <= (lane | last) ? lane ^ pick & 31 : lane)

KERNELPAD_INLINE void __syncwarp(unsigned mask = 0xffffffff) { kernelpad_meet(kernelpad_mask(mask), 0, 1); }
KERNELPAD_INLINE unsigned __activemask() { return kernelpad_meet(0, 0, 0), kernelpad_members(); }
KERNELPAD_INLINE unsigned __ballot_sync(unsigned mask, int vote)
{
    return kernelpad_meet(kernelpad_mask(mask), vote != 0, 0), kernelpad_ballot();
}
KERNELPAD_INLINE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
KERNELPAD_INLINE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
KERNELPAD_INLINE int __uni_sync(unsigned mask, int vote)
{
    const unsigned votes = __ballot_sync(mask, vote);
    return votes == 0 || votes == kernelpad_members();
}

#define KERNELPAD_EACH_LANE(lane, lanes) \
    for (unsigned left = lanes, lane; lane = __ffs(left) - 1, left != 0; left &= left - 1)
template<class T>
KERNELPAD_INLINE unsigned __match_any_sync(unsigned mask, T value)
{
    kernelpad_meet(kernelpad_mask(mask), kernelpad_bits(value), 0);
    unsigned alike = 0;
    KERNELPAD_EACH_LANE(lane, kernelpad_members())
        alike |= unsigned(kernelpad_offer_of(lane) == kernelpad_bits(value)) << lane;
    return alike;
}
template<class T>
KERNELPAD_INLINE unsigned __match_all_sync(unsigned mask, T value, int *areAlike)
{
    const unsigned alike = __match_any_sync(mask, value);
    *areAlike = alike == kernelpad_members();
    return *areAlike ? mask : 0;
}

#define KERNELPAD_REDUCE(name, T, start, step) \
    KERNELPAD_INLINE T __reduce_##name##_sync(unsigned mask, T value) \
    { \
        kernelpad_meet(kernelpad_mask(mask), unsigned(value), 0); \
        T all = start; \
        KERNELPAD_EACH_LANE(lane, kernelpad_members()) { \
            const T one = kernelpad_offer_of(lane); \
            all = step; \
        } \
        return all; \
    }
KERNELPAD_REDUCE(add, int, 0, unsigned(all) + one)
KERNELPAD_REDUCE(add, unsigned, 0, all + one)
KERNELPAD_REDUCE(min, int, INT_MAX, min(all, one))
KERNELPAD_REDUCE(min, unsigned, UINT_MAX, min(all, one))
KERNELPAD_REDUCE(max, int, INT_MIN, max(all, one))
KERNELPAD_REDUCE(max, unsigned, 0, max(all, one))
KERNELPAD_REDUCE(and, unsigned, UINT_MAX, all & one)
KERNELPAD_REDUCE(or, unsigned, 0, all | one)
KERNELPAD_REDUCE(xor, unsigned, 0, all ^ one)

// Blocks

__device__ void kernelpad_barrier(unsigned fences) __asm__("_Z7barrierj");
KERNELPAD_INLINE void __syncthreads() { kernelpad_barrier(3); }
KERNELPAD_INLINE int __syncthreads_count(int vote)
{
    __shared__ __attribute__((nodebug)) int count;
    atomicExch(&count, 0);
    kernelpad_barrier(0);
    atomicAdd(&count, vote != 0);
    kernelpad_barrier(3);
    const int all = count;
    kernelpad_barrier(0);
    return all;
}
KERNELPAD_INLINE int __syncthreads_or(int vote) { return __syncthreads_count(vote) > 0; }
KERNELPAD_INLINE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

// Textures compile, so that only the kernels that use them are refused.

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
#define KERNELPAD_TEXTURE(name) \
    template<class T = float, class... Coordinates> \
    KERNELPAD_INLINE T name(Coordinates...) { return kernelpad_refuse_textures(), T(); }
KERNELPAD_TEXTURE(tex1D) KERNELPAD_TEXTURE(tex1Dfetch) KERNELPAD_TEXTURE(tex2D) KERNELPAD_TEXTURE(tex3D)
KERNELPAD_TEXTURE(tex2DLayered) KERNELPAD_TEXTURE(texCubemap) KERNELPAD_TEXTURE(surf2Dread)
KERNELPAD_TEXTURE(surf2Dwrite)

namespace std {
#define KERNELPAD_USING(name, mangled) using ::name, ::name##f;
KERNELPAD_EACH_UNARY(KERNELPAD_USING)
KERNELPAD_EACH_BINARY(KERNELPAD_USING)
using ::abs, ::fma, ::isfinite, ::isinf, ::isnan, ::ldexp, ::memcpy, ::memset, ::printf, ::signbit;
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::ptrdiff_t, ::size_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
} // namespace std
