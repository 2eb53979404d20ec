// The 16-bit floating types of cuda_fp16.h and cuda_bf16.h. Each operation is done in float and then rounded, which
// gives the same result as doing it in 16 bits.

KERNELPAD_INLINE float kernelpad_from_half(unsigned bits)
{
    const unsigned size = bits & 0x7fff;
    const unsigned wide = size >= 0x7c00 ? size << 13 | 0x7f800000
                          : size < 0x400 ? __float_as_uint(float(size) * 0x1p-24f)
                                         : (size << 13) + (112 << 23);
    return __uint_as_float(wide | (bits & 0x8000) << 16);
}
KERNELPAD_INLINE unsigned short kernelpad_to_half(float x)
{
    const unsigned bits = __float_as_uint(x), size = bits & 0x7fffffff;
    if (size > 0x7f800000)
        return 0x7fff;
    // Adding a half leaves a tiny number's digits, rounded, at the low end of the sum.
    const unsigned narrow = size >= 0x477ff000  ? 0x7c00
                            : size < 0x38800000 ? __float_as_uint(__uint_as_float(size) + 0.5f) & 0x7ff
                                                : size - (112 << 23) + 0xfff + (size >> 13 & 1) >> 13;
    return narrow | bits >> 16 & 0x8000;
}
KERNELPAD_INLINE float kernelpad_from_bfloat16(unsigned bits) { return __uint_as_float(bits << 16); }
KERNELPAD_INLINE unsigned short kernelpad_to_bfloat16(float x)
{
    const unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : bits + 0x7fff + (bits >> 16 & 1) >> 16;
}
/// Rounds to an odd last bit, so that a second rounding, to 16 bits, still gives the nearest number.
KERNELPAD_INLINE float kernelpad_narrowed(double x)
{
    const float cut = __double2float_rz(x);
    return __uint_as_float(__float_as_uint(cut) | (cut != x));
}

#define KERNELPAD_ARITHMETIC(One, Two, name, symbol) \
    KERNELPAD_INLINE One __h##name(One a, One b) { return float(a) symbol float(b); } \
    KERNELPAD_INLINE Two __h##name##2(Two a, Two b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
    KERNELPAD_INLINE One operator symbol(const One &a, const One &b) { return __h##name(a, b); } \
    KERNELPAD_INLINE Two operator symbol(const Two &a, const Two &b) { return __h##name##2(a, b); } \
    KERNELPAD_INLINE One &operator symbol##=(One &a, const One &b) { return a = a symbol b; } \
    KERNELPAD_INLINE Two &operator symbol##=(Two &a, const Two &b) { return a = a symbol b; }
#define KERNELPAD_COMPARISON(One, name, symbol) \
    KERNELPAD_INLINE bool __h##name(One a, One b) { return float(a) symbol float(b); } \
    KERNELPAD_INLINE bool operator symbol(const One &a, const One &b) { return __h##name(a, b); }
#define KERNELPAD_FUNCTION(One, Two, name, value) \
    KERNELPAD_INLINE One h##name(One narrow) { const float x = narrow; return value; } \
    KERNELPAD_INLINE Two h2##name(Two both) { return {h##name(both.x), h##name(both.y)}; }

#define KERNELPAD_NARROW(One, Two, name) \
    struct alignas(2) One \
    { \
        unsigned short __x; \
        One() = default; \
        KERNELPAD_INLINE One(float x) : __x(kernelpad_to_##name(x)) {} \
        KERNELPAD_INLINE One(double x) : One(kernelpad_narrowed(x)) {} \
        template<class T, class = typename kernelpad_if<__is_integral(T)>::type> \
        KERNELPAD_INLINE One(T x) : One(double(x)) {} \
        KERNELPAD_INLINE operator float() const { return kernelpad_from_##name(__x); } \
    }; \
    struct alignas(4) Two \
    { \
        One x, y; \
        Two() = default; \
        KERNELPAD_INLINE Two(One low, One high) : x(low), y(high) {} \
    }; \
    KERNELPAD_CAST(__##name##_as_ushort, One, unsigned short) \
    KERNELPAD_CAST(__##name##_as_short, One, short) \
    KERNELPAD_CAST(__ushort_as_##name, unsigned short, One) \
    KERNELPAD_CAST(__short_as_##name, short, One) \
    KERNELPAD_INLINE float __##name##2float(One x) { return x; } \
    KERNELPAD_INLINE int __##name##2int_rn(One x) { return __float2int_rn(x); } \
    KERNELPAD_INLINE int __##name##2int_rz(One x) { return __float2int_rz(x); } \
    KERNELPAD_INLINE One __float2##name(float x) { return x; } \
    KERNELPAD_INLINE One __float2##name##_rn(float x) { return x; } \
    KERNELPAD_INLINE One __double2##name(double x) { return x; } \
    KERNELPAD_INLINE One __int2##name##_rn(int x) { return x; } \
    KERNELPAD_INLINE One __low2##name(Two both) { return both.x; } \
    KERNELPAD_INLINE One __high2##name(Two both) { return both.y; } \
    KERNELPAD_INLINE float __low2float(Two both) { return both.x; } \
    KERNELPAD_INLINE float __high2float(Two both) { return both.y; } \
    KERNELPAD_INLINE Two make_##name##2(One x, One y) { return {x, y}; } \
    KERNELPAD_INLINE Two __halves2##name##2(One x, One y) { return {x, y}; } \
    KERNELPAD_INLINE Two __##name##2##name##2(One x) { return {x, x}; } \
    KERNELPAD_INLINE Two __float2##name##2_rn(float x) { return {x, x}; } \
    KERNELPAD_INLINE Two __floats2##name##2_rn(float x, float y) { return {x, y}; } \
    KERNELPAD_INLINE Two __float22##name##2_rn(float2 both) { return {both.x, both.y}; } \
    KERNELPAD_INLINE float2 __##name##22float2(Two both) { return {both.x, both.y}; } \
    KERNELPAD_ARITHMETIC(One, Two, add, +) \
    KERNELPAD_ARITHMETIC(One, Two, sub, -) \
    KERNELPAD_ARITHMETIC(One, Two, mul, *) \
    KERNELPAD_ARITHMETIC(One, Two, div, /) \
    KERNELPAD_COMPARISON(One, eq, ==) \
    KERNELPAD_COMPARISON(One, lt, <) \
    KERNELPAD_COMPARISON(One, le, <=) \
    KERNELPAD_COMPARISON(One, gt, >) \
    KERNELPAD_COMPARISON(One, ge, >=) \
    KERNELPAD_INLINE bool __hne(One a, One b) { return a < b || a > b; } \
    KERNELPAD_INLINE bool __hisnan(One x) { return isnan(float(x)); } \
    KERNELPAD_INLINE One __hneg(One x) { return -float(x); } \
    KERNELPAD_INLINE One operator-(const One &x) { return __hneg(x); } \
    KERNELPAD_INLINE One __habs(One x) { return fabsf(x); } \
    KERNELPAD_INLINE One __hmin(One a, One b) { return fminf(a, b); } \
    KERNELPAD_INLINE One __hmax(One a, One b) { return fmaxf(a, b); } \
    KERNELPAD_INLINE One __hfma(One a, One b, One c) { return double(a) * double(b) + double(c); } \
    KERNELPAD_INLINE Two __hneg2(Two both) { return {-both.x, -both.y}; } \
    KERNELPAD_INLINE Two __hmin2(Two a, Two b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; } \
    KERNELPAD_INLINE Two __hmax2(Two a, Two b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; } \
    KERNELPAD_INLINE Two __hfma2(Two a, Two b, Two c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
    KERNELPAD_FUNCTION(One, Two, exp, expf(x)) \
    KERNELPAD_FUNCTION(One, Two, log, logf(x)) \
    KERNELPAD_FUNCTION(One, Two, sin, sinf(x)) \
    KERNELPAD_FUNCTION(One, Two, cos, cosf(x)) \
    KERNELPAD_FUNCTION(One, Two, sqrt, sqrtf(x)) \
    KERNELPAD_FUNCTION(One, Two, rsqrt, rsqrtf(x)) \
    KERNELPAD_FUNCTION(One, Two, rcp, 1 / x) \
    KERNELPAD_INLINE One atomicAdd(One *at, One value) \
    { \
        return __ushort_as_##name(kernelpad_replace_short(at, [=](ushort old) __attribute__((nodebug)) { \
            return __##name##_as_ushort(__ushort_as_##name(old) + value); \
        })); \
    } \
    KERNELPAD_INLINE Two atomicAdd(Two *at, Two value) { return {atomicAdd(&at->x, value.x), atomicAdd(&at->y, value.y)}; }

KERNELPAD_NARROW(__half, __half2, half)
KERNELPAD_NARROW(__nv_bfloat16, __nv_bfloat162, bfloat16)
typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

// Tensor cores compile, so that only the kernels that use them are refused.

extern "C" __device__ void kernelpad_refuse_tensor_cores();
namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
template<class Use, int M, int N, int K, class T, class Layout = void>
struct fragment
{
    static constexpr int num_elements = 8;
    T x[num_elements];
};
#define KERNELPAD_MATRIX(name) \
    template<class... Operands> KERNELPAD_INLINE void name(Operands &&...) { kernelpad_refuse_tensor_cores(); }
KERNELPAD_MATRIX(fill_fragment) KERNELPAD_MATRIX(load_matrix_sync) KERNELPAD_MATRIX(store_matrix_sync)
KERNELPAD_MATRIX(mma_sync)
} // namespace nvcuda::wmma
