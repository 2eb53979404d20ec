#pragma once

#include <string_view>

namespace kernelpad {

// Both clang and NVRTC compile CUDA without the headers of C and C++. They get these texts instead.

constexpr std::string_view cudaConstants = R"(
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-9223372036854775807L - 1)
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-9223372036854775807LL - 1)
#define ULLONG_MAX 0xffffffffffffffffULL
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define UINT64_MAX 0xffffffffffffffffUL
#define SIZE_MAX UINT64_MAX
#define RAND_MAX INT_MAX
#define FLT_MAX 3.40282347e+38f
#define FLT_MIN 1.17549435e-38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VAL __builtin_huge_val()
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_PI_F 3.141592654f
#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LOG2E 1.4426950408889634
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
)";

/// The parts of C++'s library that kernels use. It needs `cudaConstants`.
constexpr std::string_view cudaStandardLibrary = R"(
namespace std {
template<bool, class T = void> struct enable_if {};
template<class T> struct enable_if<true, T> { using type = T; };
template<bool Is, class T = void> using enable_if_t = typename enable_if<Is, T>::type;
template<bool, class A, class B> struct conditional { using type = A; };
template<class A, class B> struct conditional<false, A, B> { using type = B; };
template<bool Is, class A, class B> using conditional_t = typename conditional<Is, A, B>::type;
template<class T, T Value> struct integral_constant { static constexpr T value = Value; };
template<bool Is> using bool_constant = integral_constant<bool, Is>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template<class A, class B> struct is_same : false_type {};
template<class A> struct is_same<A, A> : true_type {};
template<class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template<class T> constexpr bool is_floating_point_v = is_same_v<T, float> || is_same_v<T, double>;
template<class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
template<class T> constexpr bool is_integral_v = !is_floating_point_v<T> && requires(T value) { value % value; };
template<class T> struct is_integral : bool_constant<is_integral_v<T>> {};
template<class T> __host__ __device__ constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template<class T> __host__ __device__ constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template<class T> struct numeric_limits
{
    static constexpr bool is_signed = T(-1) < T(0);
    __host__ __device__ static constexpr T max() { return T(~0ULL >> (64 - 8 * sizeof(T) + is_signed)); }
    __host__ __device__ static constexpr T min() { return is_signed ? T(~max()) : T(0); }
    __host__ __device__ static constexpr T lowest() { return min(); }
};
#define KERNELPAD_LIMITS(T, LARGEST, SMALLEST, STEP) \
    template<> struct numeric_limits<T> \
    { \
        __host__ __device__ static constexpr T max() { return LARGEST; } \
        __host__ __device__ static constexpr T min() { return SMALLEST; } \
        __host__ __device__ static constexpr T lowest() { return -LARGEST; } \
        __host__ __device__ static constexpr T epsilon() { return STEP; } \
        __host__ __device__ static constexpr T infinity() { return __builtin_huge_val(); } \
    };
KERNELPAD_LIMITS(float, FLT_MAX, FLT_MIN, FLT_EPSILON)
KERNELPAD_LIMITS(double, DBL_MAX, DBL_MIN, DBL_EPSILON)
}
)";

} // namespace kernelpad
