#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace kernelpad::tracer {

/// Which lines of memory a cache holds. Each line has one set of eight places, where it replaces the line that has gone
/// unused the longest.
class CacheModel
{
public:
    explicit CacheModel(std::size_t sets)
        : m_sets(sets)
    {}

    /// A line's number must not be 0.
    bool holds(std::uint64_t line) const { return std::ranges::count(m_sets[line % m_sets.size()], line) > 0; }

    /// Returns whether the line was there already.
    bool use(std::uint64_t line)
    {
        auto &set = m_sets[line % m_sets.size()];
        auto *const place = std::find(set.begin(), set.end() - 1, line);
        const bool wasThere = *place == line;
        std::copy_backward(set.begin(), place, place + 1);
        set.front() = line;
        return wasThere;
    }

private:
    std::vector<std::array<std::uint64_t, 8>> m_sets;
};

} // namespace kernelpad::tracer
