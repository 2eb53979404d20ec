#include "core/features/check/GroupSampler.h"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

namespace kernelpad {
namespace {

/// Steps of the golden section leave the most even gaps, since the terms of its continued fraction are all 1. Of the
/// whole numbers near it, this is the one whose terms are least. It has no common factor, and so reaches every group.
std::uint64_t strideFor(std::uint64_t total)
{
    const auto largestTerm = [total](std::uint64_t stride) {
        std::uint64_t largest = 0;
        for (std::uint64_t rest = total; stride > 0; rest = std::exchange(stride, rest % stride))
            largest = std::max(largest, rest / stride);
        return largest;
    };
    const auto golden = static_cast<std::uint64_t>(double(total) / std::numbers::phi);
    std::uint64_t best = 1;
    for (std::uint64_t stride = golden; stride < std::min(total, golden + 256); ++stride)
        best = std::gcd(stride, total) == 1 && largestTerm(stride) < largestTerm(best) ? stride : best;
    return best;
}

} // namespace

GroupSampler::GroupSampler(const IndexSpace &space)
    : m_total(space.groupCount())
    , m_stride(strideFor(m_total))
{
    const Triple last{space.groups[0] - 1, space.groups[1] - 1, space.groups[2] - 1};
    const auto add = [&](const Triple &id) {
        const std::uint64_t group = linearOf(id, space.groups);
        if (std::ranges::equal(id, last, std::less_equal()) && std::ranges::count(m_edges, group) == 0)
            m_edges.push_back(group);
    };
    add({});
    add(last);
    // The last group may be all but idle, and the data's edge then lies in one before it.
    for (int back = 1; back < 8; ++back)
        add({last[0] - (back & 1), last[1] - (back >> 1 & 1), last[2] - (back >> 2)});
    for (const Triple &id : {Triple{1, 0, 0}, Triple{0, 1, 0}, Triple{0, 0, 1}})
        add(id);
    for (int corner = 1; corner < 7; ++corner)
        add({corner & 1 ? last[0] : 0, corner & 2 ? last[1] : 0, corner & 4 ? last[2] : 0});
}

std::vector<std::uint64_t> GroupSampler::next(std::uint64_t count)
{
    std::vector<std::uint64_t> groups;
    const std::uint64_t end = isAtEdges() ? m_edges.size() : m_total;
    while (groups.size() < count && m_given < end) {
        if (!isAtEdges())
            m_position = (m_position + m_stride) % m_total;
        if (isAtEdges() || std::ranges::count(m_edges, m_position) == 0) {
            groups.push_back(isAtEdges() ? m_edges[m_given] : m_position);
            ++m_given;
        }
    }
    return groups;
}

} // namespace kernelpad
