#include "core/features/labs/Symptoms.h"

#include <cmath>

namespace kernelpad {
namespace {

/// Fewer values than this fit a pattern by chance.
constexpr std::size_t fewestForPattern = 4;
constexpr std::uint64_t mostElements = 1 << 20;

/// A wrong buffer of scalars, seen as a matrix.
class WrongOutput
{
public:
    WrongOutput(const PlannedArgument &argument, const BufferResult &result, const Range &range)
        : m_range(range)
        , m_got(result.after)
        , m_expected(*argument.expected)
        , m_count(m_got.count())
        , m_width(m_got.shape.size() == 2 ? m_got.shape[1] : m_count)
        , m_height(m_count / m_width)
    {
        for (std::uint64_t index = 0; index < m_count; ++index) {
            if (matches(m_got, m_expected, {index}, result.comparison->tolerance))
                continue;
            m_wrong.push_back(index);
            if (result.unwritten.count > 0 ? isPoison(index) : !argument.noInit && m_got.sameAt({index}, argument.data))
                m_untouched.push_back(index);
        }
    }

    const char *symptom() const
    {
        if (m_untouched.size() == m_wrong.size())
            return symptomOfUntouched();
        if (m_wrong.size() >= fewestForPattern) {
            if (const char *symptom = symptomOfValues(); *symptom)
                return symptom;
        }
        return symptomOfPlaces();
    }

private:
    bool isPoison(std::uint64_t index) const
    {
        return std::ranges::all_of(std::span(m_got.bytes->data() + m_got.offsetOf({index}), m_got.type.size),
                                   [](std::byte byte) { return byte == firstPoison; });
    }
    double got(std::uint64_t index) const { return toDouble(m_got.at({index})); }
    double expected(std::uint64_t index) const { return index < m_count ? toDouble(m_expected.at({index})) : NAN; }
    static bool isNear(double a, double b) { return std::abs(a - b) <= 1e-5 * std::abs(b); }
    /// Large integers can be near without being the same.
    bool isSame(double a, double b) const { return isFloating(m_got.type.lanes[0].type) ? isNear(a, b) : a == b; }
    bool areAll(const std::function<bool(std::uint64_t)> &fits) const { return std::ranges::all_of(m_wrong, fits); }
    bool areMost(const std::function<bool(std::uint64_t)> &fits) const
    {
        return 4 * std::size_t(std::ranges::count_if(m_wrong, fits)) >= 3 * m_wrong.size();
    }

    const char *symptomOfUntouched() const
    {
        const std::uint64_t written = m_count - m_wrong.size();
        if (written == 0)
            return translatable("nothing seems to be stored in the output yet");
        if (m_height > 1 && m_range.global.size() == 2 && areAll([&](std::uint64_t index) {
                return index / m_width >= m_range.global[0] || index % m_width >= m_range.global[1];
            }))
            return translatable("rows and columns look swapped");
        if (m_wrong.front() == written && written == 1 && m_count > 2)
            return translatable("only the first element is written, so all work-items seem to use the same index");
        if (m_wrong.front() == written && m_range.local.size() == 1 && written == m_range.local[0])
            return translatable(
                "only one group's share of the output is written, so the index may start again in every group");
        return translatable("some elements are never written, so a guard or an index leaves them out");
    }

    const char *symptomOfValues() const
    {
        if (m_height > 1 && m_width > 1
            && (areMost([&](std::uint64_t index) {
                    return isSame(got(index), expected(index % m_height * m_width + index / m_height));
                })
                || areMost([&](std::uint64_t index) {
                       return isSame(got(index), expected(index % m_width * m_height + index / m_width));
                   })))
            return translatable("rows and columns look swapped");
        if (areMost([&](std::uint64_t index) { return isSame(got(index), expected(index + 1)); })
            || areMost([&](std::uint64_t index) { return isSame(got(index), expected(index - 1)); }))
            return translatable("the values belong one place further on or back, so an index or a loop is off by one");
        if (areAll([&](std::uint64_t index) { return isNear(got(index), -expected(index)); }))
            return translatable("the values have the wrong sign");
        if (areAll([&](std::uint64_t index) { return got(index) == got(m_wrong[0]); }))
            return translatable("all the wrong elements hold the same value");
        if (areAll([&](std::uint64_t index) {
                return isNear(got(index) * expected(m_wrong[0]), got(m_wrong[0]) * expected(index));
            }))
            return translatable("the values are all off by the same factor");
        if (areAll([&](std::uint64_t index) { return got(index) == std::trunc(got(index)); })
            && areMost([&](std::uint64_t index) { return expected(index) != std::trunc(expected(index)); }))
            return translatable("the values have lost their fractions, as they do in an int");
        return "";
    }

    const char *symptomOfPlaces() const
    {
        if (m_wrong.size() == m_count)
            return areAll([&](std::uint64_t index) { return got(index) < expected(index); })
                       ? translatable("every value is too small, as if a part were left out")
                       : translatable(
                           "every value is wrong, so look at the formula and its indexes, and not at the edges");
        if (m_wrong.back() == 0)
            return translatable("only the first element is wrong, so look at what happens at the start");
        const bool hasElementEach = m_range.local.size() == 1 && m_count + m_range.local[0] > m_range.global[0];
        if (m_wrong.front() + 1 == m_count
            || (hasElementEach && m_count > m_range.local[0]
                && m_wrong.front() / m_range.local[0] == (m_count - 1) / m_range.local[0]))
            return translatable("only the end is wrong, so look at what happens where the data runs out");
        if (m_height > 2 && m_width > 2 && areAll([&](std::uint64_t index) {
                return (index / m_width + 1) % m_height < 2 || (index % m_width + 1) % m_width < 2;
            }))
            return translatable("only elements on the matrix's edge are wrong");
        return translatable("some values are right, so look for what the wrong ones have in common");
    }

    const Range &m_range;
    const Buffer &m_got;
    const Buffer &m_expected;
    std::uint64_t m_count;
    std::uint64_t m_width;
    std::uint64_t m_height;
    std::vector<std::uint64_t> m_wrong;
    std::vector<std::uint64_t> m_untouched; ///< Those of them that still hold what they held before.
};

} // namespace

const char *symptomOf(const RunResult &result)
{
    for (const PlannedArgument &argument : result.plan->arguments) {
        const auto found = result.buffers.find(argument.info.name);
        if (found == result.buffers.end() || !found->second.isWrong())
            continue;
        const BufferResult &buffer = found->second;
        const bool canTell = argument.expected && buffer.comparison && buffer.comparison->mismatches.count > 0
                             && !buffer.comparison->looksLikeRounding && buffer.after.type.lanes.size() == 1
                             && buffer.after.count() <= mostElements && buffer.after.isLike(argument.data);
        return canTell ? WrongOutput(argument, buffer, result.plan->range).symptom() : "";
    }
    return "";
}

bool isSerial(const CountedRun &run)
{
    constexpr std::uint64_t timesTheAverage = 10;
    return run.counts[Count::CriticalPath] * run.items > timesTheAverage * run.steps;
}

const char *symptomOf(const CaseBudget &budget, const CountedRun &run)
{
    const bool repeatsAll = run.items > 1 && run.counts[budget.count] / run.items >= budget.limit / 2;
    switch (budget.count) {
    case Count::GlobalLoads:
    case Count::GlobalBytes:
        return repeatsAll
                   ? translatable("every work-item runs the whole loop, where each should take only its own part")
                   : translatable("the same values are fetched from global memory again and again");
    case Count::GlobalStores: return translatable("the same elements of global memory are written again and again");
    case Count::Sectors:
        return translatable(
            "neighbouring work-items use addresses that lie far apart, so most of each sector is wasted");
    case Count::LocalLoads:
    case Count::LocalStores:
    case Count::LocalPasses: return translatable("the same cells of local memory are used again and again");
    case Count::BankConflicts:
        return translatable("the lanes of a sub-group want the same bank, and have to take turns");
    case Count::CriticalPath:
        return isSerial(run)
                   ? translatable("a few work-items do nearly all the work, while the others wait")
                   : translatable("work-items run a long loop, where the work should be shared out among them");
    case Count::ActiveLanes:
    case Count::DivergentBranches:
        return translatable("the lanes of a sub-group take different ways through the code, and wait for each other");
    case Count::LocalBytes: return translatable("each group takes more local memory than the task needs");
    case Count::Outputs: return translatable("several work-items write the same element, where one should");
    case Count::ItemOutputs: return translatable("some work-items do the work of others as well as their own");
    case Count::Flops:
    case Count::Instructions: break;
    }
    return translatable("work is done that the result does not need");
}

} // namespace kernelpad
