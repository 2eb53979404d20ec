#pragma once

#include <string_view>

// The fixed text of an exported C++ program that is the same for every runtime.
namespace kernelpad {

constexpr std::string_view cppIncludes = R"(
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <utility>
#include <vector>
)";

constexpr std::string_view cppLoad = R"(
// A file beside this source, as elements of T.
template<typename T>
std::vector<T> load(const char *name)
{
    const auto path = std::filesystem::path(__FILE__).parent_path() / name;
    std::vector<T> data(std::filesystem::file_size(path) / sizeof(T));
    if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char *>(data.data()), data.size() * sizeof(T)))
        throw std::runtime_error("cannot read " + path.string());
    return data;
}
)";

constexpr std::string_view cppHalf = R"(
// C++17 has no such type.
struct Half
{
    std::uint16_t bits;

    operator double() const
    {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                           : std::ldexp(fraction + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
        return bits >> 15 ? -size : size;
    }
};
)";

constexpr std::string_view cppUnwritten = R"(
// An output that must be written in full starts as filler, in the place of the byte `blank`.
template<typename T>
std::vector<T> with_filler(std::vector<T> data, int blank, int filler)
{
    const auto bytes = reinterpret_cast<unsigned char *>(data.data());
    std::replace(bytes, bytes + data.size() * sizeof(T), blank, filler);
    return data;
}

// By output, the element and the component of each number that has held the filler after every run.
using Unwritten = std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>>;

// Looks at `count` numbers of `size` bytes in each element, from `offset` on. Returns whether it finds any.
template<typename T>
bool find_unwritten(Unwritten &unwritten, const char *name, const std::vector<T> &got, int filler, std::size_t size,
                    std::size_t offset, std::size_t count)
{
    const bool is_first = unwritten.count(name) == 0;
    const auto earlier = std::exchange(unwritten[name], {});
    for (std::size_t i = 0; i < got.size(); ++i) {
        for (std::size_t k = 0; k < count; ++k) {
            const auto bytes = reinterpret_cast<const unsigned char *>(&got[i]) + offset + k * size;
            if (std::size_t(std::count(bytes, bytes + size, filler)) == size && (is_first || earlier.count({i, k})))
                unwritten[name].insert({i, k});
        }
    }
    return !unwritten[name].empty();
}

bool check_written(const Unwritten &unwritten)
{
    bool ok = true;
    for (const auto &[name, cells] : unwritten) {
        if (!cells.empty())
            std::cout << name << " is not written at " << cells.begin()->first << '\n';
        ok &= cells.empty();
    }
    return ok;
}
)";

constexpr std::string_view cppTolerance = R"(
struct Tolerance
{
    double relative = 0, absolute = 0, ulps = 0;
    // Or a file with the error that each number may have, by the scale of the data. A minus means that 0 is wrong.
    const char *file = nullptr;
};
)";

constexpr std::string_view cppRank = R"(
// A float's place among all floats of its size, so that neighbours differ by 1.
template<typename Number>
std::uint64_t rank(Number number)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof number);
    const std::uint64_t sign = std::uint64_t(1) << (8 * sizeof number - 1);
    return bits & sign ? sign - (bits - sign) : sign + bits;
}
)";

constexpr std::string_view cppMatches = R"(
template<typename Number>
bool matches(Number got, Number expected, const Tolerance &tolerance, double allowed)
{
    const double a = got, b = expected;
    if (std::is_integral_v<Number> || !std::isfinite(a) || !std::isfinite(b))
        return got == expected || (std::isnan(a) && std::isnan(b));
    if (tolerance.file)
        return std::abs(a - b) <= (a == 0 ? allowed : std::abs(allowed));
    return std::abs(a - b) <= tolerance.absolute + tolerance.relative * std::abs(b))";

constexpr std::string_view cppUlps = R"(
           || std::max(rank(got), rank(expected)) - std::min(rank(got), rank(expected)) <= tolerance.ulps)";

constexpr std::string_view cppCheck = R"(;
}

// Compares with a file: in each element, `count` numbers from `offset` bytes on. Padding is never compared.
template<typename Number, typename T>
bool check(const char *name, const std::vector<T> &got, const char *file, const Tolerance &tolerance,
           std::size_t offset = 0, std::size_t count = 1)
{
    const std::vector<T> expected = load<T>(file);
    if (got.size() != expected.size()) {
        std::cout << name << " has " << got.size() << " elements, expected " << expected.size() << '\n';
        return false;
    }
    const auto allowed = tolerance.file ? load<double>(tolerance.file) : std::vector<double>(got.size() * count);
    bool ok = true;
    double largest = 0, relative = 0;
    for (std::size_t i = 0; i < got.size(); ++i) {
        for (std::size_t k = 0; k < count; ++k) {
            Number a, b;
            std::memcpy(&a, reinterpret_cast<const char *>(&got[i]) + offset + k * sizeof a, sizeof a);
            std::memcpy(&b, reinterpret_cast<const char *>(&expected[i]) + offset + k * sizeof b, sizeof b);
            const double error = std::abs(double(a) - double(b));
            largest = std::fmax(largest, error);
            relative = std::fmax(relative, double(b) == 0 ? 0 : error / std::abs(double(b)));
            if (ok && !matches(a, b, tolerance, allowed.at(i * count + k))) {
                std::cout << name << " differs at " << i << ": " << +a << ", expected " << +b << '\n';
                ok = false;
            }
        }
    }
    if (ok)
        std::cout << name << " matches\n";
    if (largest > 0)
        std::cout << "  largest error " << largest << ", relative " << relative << '\n';
    return ok;
}
)";

constexpr std::string_view cppEnd = R"(} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 2;
}
)";

} // namespace kernelpad
