// Every built-in function that computes, in each overload and width, on the simulator against PoCL.

#include "core/base/Files.h"
#include "tests/support/CommandLine.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace kernelpad::test {
namespace {

constexpr std::array widths{1, 2, 3, 4, 8, 16};
constexpr std::size_t items = 24;
constexpr std::size_t slotBytes = 16 * sizeof(double);
constexpr auto integers = "char uchar short ushort int uint long ulong";
constexpr auto reals = "float double";

std::size_t bytesOf(std::string_view type)
{
    return type.ends_with("char") ? 1 : type.ends_with("short") ? 2 : type.ends_with("int") || type == "float" ? 4 : 8;
}

std::string integerOf(std::size_t bytes)
{
    return bytes == 1 ? "char" : bytes == 2 ? "short" : bytes == 4 ? "int" : "long";
}

/// A slot for each of a work-item's operands: `a`, `b` and `c` take any value, and `x`, `y` and `z` lie within 100 of
/// 0.
class Operands
{
public:
    std::string text()
    {
        for (std::size_t item = 0; item < items; ++item) {
            fill<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t,
                 std::uint64_t, float, double>();
        }
        return m_bytes;
    }

    static std::size_t slotOf(std::string_view type, char name)
    {
        const std::vector<std::string> types = splitWords(format("{} {}", integers, reals));
        return (std::ranges::find(types, type) - types.begin()) * names.size() + names.find(name);
    }

    static constexpr std::string_view names = "abcxyz";

private:
    template<typename T>
    T draw(bool isModerate)
    {
        using Limits = std::numeric_limits<T>;
        const std::uint64_t bits = m_random();
        const double moderate = double(std::int64_t(m_random() % 1601) - 800) / (bits % 2 == 0 ? 8 : 731);
        if constexpr (std::is_floating_point_v<T>) {
            const std::array<T, 9> edges{0,
                                         -T(0),
                                         Limits::infinity(),
                                         -Limits::infinity(),
                                         Limits::quiet_NaN(),
                                         1,
                                         Limits::max(),
                                         Limits::denorm_min(),
                                         -1};
            if (isModerate || bits % 3 == 0)
                return static_cast<T>(moderate);
            return bits % 3 == 1 ? edges.at(m_random() % edges.size())
                                 : static_cast<T>(std::ldexp(moderate, int(m_random() % 140) - 70));
        } else {
            const std::array<T, 5> edges{0, 1, T(-1), Limits::min(), Limits::max()};
            if (isModerate || bits % 3 == 0)
                return static_cast<T>(static_cast<int>(Limits::is_signed ? moderate : std::abs(moderate)));
            return bits % 3 == 1 ? edges.at(m_random() % edges.size()) : static_cast<T>(m_random() >> m_random() % 40);
        }
    }

    template<typename... Types>
    void fill()
    {
        const auto add = [&]<typename T>(T) {
            for (const char name : names) {
                for (std::size_t lane = 0; lane < slotBytes / sizeof(T); ++lane) {
                    const T value = draw<T>(name >= 'x');
                    m_bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
                }
            }
        };
        (add(Types()), ...);
    }

    std::mt19937_64 m_random{7};
    std::string m_bytes;
};

struct Call
{
    std::string text;
    std::string type; ///< Of a lane of the result.
    int width = 1;
    bool isExact = true;
};

class SimulatedBuiltIns : public CommandLine
{
protected:
    /// In `pattern`, `$a` is an operand of the type and the width, `@a` is a scalar, and `#a` is an int of the width.
    /// `%T` and `%I` are the type and the signed integer of its size, with the width, and `%N` is the width.
    /// `result` is a scalar type, or `T`, `I`, `U`, or `?` for a relation's, and then `1` if it is never a vector.
    void add(const std::string &types, const std::string &pattern, const std::string &result = "T", bool isExact = true,
             std::span<const int> ownWidths = widths)
    {
        for (const std::string &type : splitWords(types)) {
            for (const int width : ownWidths) {
                const std::string whole = integerOf(bytesOf(type));
                const std::string kind = result.substr(0, result.find('1'));
                const std::map<std::string, std::string> kinds{
                    {"T", type}, {"I", whole}, {"U", "u" + whole}, {"?", width == 1 ? "int" : whole}};
                m_calls.push_back({spelled(pattern, type, width), kinds.contains(kind) ? kinds.at(kind) : kind,
                                   result.ends_with('1') ? 1 : width, isExact});
            }
        }
    }

    void addEach(const std::string &types, const std::string &names, const std::string &operands,
                 const std::string &result = "T", bool isExact = true, std::span<const int> ownWidths = widths)
    {
        for (const std::string &name : splitWords(names))
            add(types, format("{}({})", name, operands), result, isExact, ownWidths);
    }

    void expectSameAsPocl()
    {
        std::string source = "#define OF(type, slot) (*(global const type *)(in + slot * 128))\n"
                             "kernel void k(global const uchar *in, global uchar *out) {\n";
        source += format("in += get_global_id(0) * {};\nout += get_global_id(0) * {};\n",
                         10 * Operands::names.size() * slotBytes, m_calls.size() * slotBytes);
        for (std::size_t at = 0; at < m_calls.size(); ++at)
            source += format("*(global {}{} *)(out + {}) = {};\n", m_calls[at].type, suffixOf(m_calls[at].width),
                             at * slotBytes, m_calls[at].text);
        scratch.write("k.cl", source + "}\n");
        scratch.write("in.bin", Operands().text());
        const auto outputOf = [&](const std::string &flags) {
            answer(format("run k.cl --no-check --timeout 60 --global {0} --local 1 --arg in=@in.bin --arg out=[{1}] "
                          "--save out={3}.bin {2}",
                          items, items * m_calls.size() * slotBytes, flags, ++m_runs));
            return readFile(scratch.path(format("{}.bin", m_runs)), UINT32_MAX);
        };
        const std::string wanted = outputOf("--device pocl --options=-cl-opt-disable");
        EXPECT_EQ(differences(outputOf("--device sim"), wanted), "");
    }

private:
    static std::string suffixOf(int width) { return width == 1 ? "" : std::to_string(width); }

    static std::string spelled(const std::string &pattern, const std::string &type, int width)
    {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            const char mark = pattern[at];
            if (std::string_view("$@#%").find(mark) == std::string_view::npos || pattern[at + 1] == ' ') {
                text += mark;
                continue;
            }
            const char name = pattern[++at];
            const std::string own = mark == '#' ? "int" : type;
            if (mark == '%')
                text += (name == 'T' ? type : name == 'I' ? integerOf(bytesOf(type)) : "") + suffixOf(width);
            else
                text += format("OF({}{}, {})", own, mark == '@' ? "" : suffixOf(width), Operands::slotOf(own, name));
        }
        return text;
    }

    template<typename Real>
    static std::string difference(const char *got, const char *wanted, bool isExact)
    {
        Real a = 0;
        Real b = 0;
        std::memcpy(&a, got, sizeof a);
        std::memcpy(&b, wanted, sizeof b);
        const Real slack = 64 * std::numeric_limits<Real>::epsilon() * std::abs(b) + std::numeric_limits<Real>::min();
        const bool isSame = (std::isnan(a) && std::isnan(b))
                            || (isExact ? a == b && std::signbit(a) == std::signbit(b)
                                        : a == b || (std::isfinite(b) && std::abs(a - b) <= slack));
        return isSame ? "" : format("{} for {}", a, b);
    }

    static std::string difference(const Call &call, const char *got, const char *wanted)
    {
        if (isOneOf(call.type, reals))
            return (call.type == "float" ? difference<float> : difference<double>)(got, wanted, call.isExact);
        std::array<std::uint64_t, 2> bits{};
        std::memcpy(bits.data(), got, bytesOf(call.type));
        std::memcpy(&bits[1], wanted, bytesOf(call.type));
        return bits[0] == bits[1] ? "" : format("{:#x} for {:#x}", bits[0], bits[1]);
    }

    std::string differences(const std::string &got, const std::string &wanted) const
    {
        std::map<std::string, std::string> byCall;
        for (std::size_t slot = 0; slot < items * m_calls.size(); ++slot) {
            const Call &call = m_calls[slot % m_calls.size()];
            for (int lane = 0; lane < call.width; ++lane) {
                const std::size_t at = slot * slotBytes + lane * bytesOf(call.type);
                if (const std::string text = difference(call, &got.at(at), &wanted.at(at)); !text.empty())
                    byCall.emplace(call.text, text);
            }
        }
        std::string all;
        for (const auto &[call, text] : byCall)
            all += format("{} gives {}\n", call, text);
        return all;
    }

    std::vector<Call> m_calls;
    int m_runs = 0;
};

constexpr std::array vectorWidths{2, 3, 4, 8, 16};

TEST_F(SimulatedBuiltIns, OfIntegers)
{
    addEach(integers, "add_sat sub_sat hadd rhadd min max mul_hi rotate", "$a, $b");
    addEach(integers, "mad_hi mad_sat bitselect", "$a, $b, $c");
    addEach(integers, "clz popcount", "$a");
    addEach(integers, "min max", "$a, @b", "T", true, vectorWidths);
    add(integers, "abs($a)", "U");
    add(integers, "abs_diff($a, $b)", "U");
    add(integers, "clamp($a, min($b, $c), max($b, $c))");
    add(integers, "clamp($a, min(@b, @c), max(@b, @c))", "T", true, vectorWidths);
    add(integers, "select($a, $b, as_%I($c))");
    add("int uint", "mul24($x, $y)");
    add("int uint", "mad24($x, $y, $z)");
    addEach("char short int long", "any all", "$a", "int1");
    for (const auto &[high, wide] : {std::pair("char", "short"), {"short", "int"}, {"int", "long"}}) {
        add(high, "upsample($a, as_u%I($b))", wide);
        add(format("u{}", high), "upsample($a, $b)", format("u{}", wide));
    }
    const std::string all = format("{} {}", integers, reals);
    add(all, "shuffle($a, as_u%I($c))", "T", true, std::array{2, 4, 8, 16});
    add(all, "shuffle2($a, $b, as_u%I($c))", "T", true, std::array{2, 4, 8, 16});
    add(all, "vload%N(1, &@a)", "T", true, vectorWidths);
    expectSameAsPocl();
}

TEST_F(SimulatedBuiltIns, OfPlainC)
{
    for (const char *pattern : {"$a & ~$b | $c ^ $a", "$a << $b", "$a >> $b", "$x / ($y | (%T)1)", "$x % ($y | (%T)1)",
                                "$x < (%T)0 ? -$x : $x", "$a > $b ? $a : $b", "$x > $y ? $x - $y : (%T)0"})
        add(integers, pattern);
    for (const char *pattern :
         {"$a < $b", "!$a", "$a && $b", "!($a < $b) != ($b >= $c)", "-($a > $b)", "($a <= $b) & (char)1"})
        add(format("{} {}", integers, reals), pattern, "?");
    add("uint ulong", "$a << 5 | $a >> (8 * sizeof(@a) - 5)");
    add("uint ulong", "$a + $b < $a ? ~(%T)0 : $a + $b");
    for (const char *pattern : {"$a + $b", "$a - $b", "$a * $b", "$a / $b", "-$a"})
        add(reals, pattern);
    expectSameAsPocl();
}

TEST_F(SimulatedBuiltIns, OfReals)
{
    addEach(reals, "ceil floor rint round trunc fabs sign logb", "$a");
    addEach(reals, "copysign fdim nextafter", "$a, $b", "T", false);
    // For some extreme operands of these, PoCL 3.1 never ends, or spoils the other lanes of the vector.
    addEach(reals, "fmod remainder pow powr", "$x, $y", "T", false);
    addEach(reals, "sin cos tan", "$x", "T", false);
    addEach(reals, "fmin fmax maxmag minmag step hypot atan2 atan2pi", "$a, $b", "T", false);
    addEach(reals, "fmin fmax", "$a, @b", "T", false, vectorWidths);
    addEach(reals,
            "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cosh cospi erf erfc exp exp2 exp10 expm1 "
            "log log2 log10 log1p rsqrt sqrt sinh sinpi tanh tanpi degrees radians",
            "$a", "T", false);
    addEach(reals, "tgamma lgamma", "fabs($x) / 4 + 3", "T", false);
    addEach(reals, "min max", "$x, $y", "T", false);
    addEach(reals, "min max", "$x, @y", "T", false, vectorWidths);
    addEach(reals, "fma bitselect", "$a, $b, $c");
    addEach(reals, "mad mix", "rint($x), rint($y), rint($z)", "T", false);
    addEach(reals, "pown rootn", "$x, #y / 8", "T", false);
    add(reals, "ldexp($a, #x)", "T", false);
    add(reals, "ldexp($a, OF(int, 27))", "T", false, vectorWidths);
    add(reals, "ilogb($a)", "int");
    add(reals, "nan(as_u%I($x))");
    add(reals, "select($a, $b, as_%I($c))");
    add(reals, "clamp($x, -fabs($y), fabs($z))", "T", false);
    add(reals, "clamp($x, -fabs(@y), fabs(@z))", "T", false, vectorWidths);
    add(reals, "mix(rint($x), rint($y), rint(@z))", "T", false, vectorWidths);
    add(reals, "step(@x, $y)", "T", true, vectorWidths);
    add(reals, "smoothstep(-1 - fabs($x), fabs($y), fabs($z))", "T", false);
    add(reals, "smoothstep(-1 - fabs(@x), fabs(@y), fabs($z))", "T", false, vectorWidths);
    addEach(reals, "isfinite isinf isnan isnormal", "$a", "?");
    add(reals, "signbit($x)", "?");
    addEach(reals, "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered",
            "$a, $b", "?");
    expectSameAsPocl();
}

TEST_F(SimulatedBuiltIns, WithSecondResultsAndInGeometry)
{
    for (const char *call : {"fract($a", "modf($a", "sincos($x"}) {
        add(reals, format("({{ %T second; {}, &second); }})", call), "T", false);
        add(reals, format("({{ %T second; {}, &second); second; }})", call), "T", false);
    }
    for (const char *call : {"frexp($x", "remquo($x, $y", "lgamma_r(rint($x) - 0.5f"}) {
        add(reals, format("({{ int%N second; {}, &second); }})", call), "T", false);
        add(reals, format("({{ int%N second; {}, &second); second; }})", call), "int");
    }
    constexpr std::array points{1, 2, 3, 4};
    add(reals, "dot(rint($x), rint($y))", "T1", false, points);
    add(reals, "distance($x, $y)", "T1", false, points);
    add(reals, "length($x)", "T1", false, points);
    add(reals, "normalize($x)", "T", false, points);
    add(reals, "cross(rint($x), rint($y))", "T", false, std::array{3, 4});
    // These may be rough, so only three digits count.
    for (const char *prefix : {"half_", "native_"}) {
        for (const std::string &name : splitWords("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"))
            add("float", format("1e4f + {}{}(fabs($x) / 128 + 0.5f)", prefix, name), "T", false);
        for (const char *name : {"divide", "powr"})
            add("float", format("1e4f + {}{}(fabs($x) / 128 + 0.5f, fabs($y) / 128 + 1)", prefix, name), "T", false);
    }
    add("float", "1e4f + fast_length($x)", "T1", false, points);
    add("float", "1e4f + fast_normalize($x + 200)", "T", false, points);
    add("float", "1e4f + fast_distance($x, $y)", "T1", false, points);
    for (const char *mode : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
        add(reals, format("({{ ushort16 h; vstore_half%N{}($a, 0, (half *)&h); vload_half%N(0, (half *)&h); }})", mode),
            "float");
    }
    expectSameAsPocl();
}

TEST_F(SimulatedBuiltIns, OfConversions)
{
    std::size_t turn = 0;
    for (const std::string &to : splitWords(format("{} {}", integers, reals))) {
        for (const std::string &from : splitWords(format("{} {}", integers, reals))) {
            // Each pair of types has each width and each rounding, though not in every combination.
            for (const char *mode : {"", "", "_rte", "_rtz", "_rtp", "_rtn"}) {
                const std::array width{widths.at(turn++ % widths.size())};
                // A real that does not fit gives whatever the device likes, unless it is saturated.
                const bool mustFit = isOneOf(from, reals) && !isOneOf(to, reals);
                const char *operand = !mustFit ? "$a" : to.starts_with('u') ? "fabs($x)" : "$x";
                add(from, format("convert_{}%N{}({})", to, mode, operand), to, true, width);
                if (!isOneOf(to, reals))
                    add(from, format("convert_{}%N_sat{}($a)", to, mode), to, true, width);
            }
            ++turn;
        }
    }
    expectSameAsPocl();
}

TEST_F(SimulatedBuiltIns, FilterLinearlyWithNoAddressingMode)
{
    device = "sim";
    run("kernel void k(read_only image2d_t in, global float *out)\n"
        "{ const sampler_t linear = CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;\n"
        "  *out = read_imagef(in, linear, (float2)(1.25f, 1.0f)).x; }",
        "--global 1 --arg 'in=[2, 2] 4 * i' --arg out=[1] --expect out=7");
}

TEST_F(SimulatedBuiltIns, GiveSizesOfOneBeyondTheLastDimension)
{
    device = "sim";
    run("kernel void k(global int *out) { *out = get_global_size(5) + 2 * get_local_size(3) + 4 * get_num_groups(4); }",
        "--global 1 --arg out=[1] --expect out=7");
}

TEST_F(SimulatedBuiltIns, ServeCheckToo)
{
    scratch.write("k.cl",
                  "kernel void k(global const int *x, global int *y)\n"
                  "{ const int i = get_global_id(0); y[i] = x[max((int4)(i - 1), 0).w + convert_int_rtp(-0.5f)]; }");
    answer("check k.cl --global 8 --arg x=[8] --arg y=[8]");
}

} // namespace
} // namespace kernelpad::test
