#include "core/base/Outcome.h"
#include "core/model/DataScale.h"

#include <algorithm>
#include <cfloat>

namespace kernelpad {
namespace {

/// Every pair of them is tried.
constexpr std::size_t mostInputs = 6;

/// The floats of a buffer, one after another.
class Floats
{
public:
    explicit Floats(const Buffer &buffer)
        : m_buffer(&buffer)
        , m_lanes(buffer.type.lanes.size())
        , m_count(buffer.valueCount())
    {}

    static bool suits(const Buffer &buffer)
    {
        return !buffer.type.isRecord && isFloating(buffer.type.lanes.at(0).type) && buffer.count() > 0;
    }
    std::uint64_t count() const { return m_count; }
    double operator[](std::uint64_t index) const { return toDouble(m_buffer->at({index / m_lanes, index % m_lanes})); }

private:
    const Buffer *m_buffer;
    std::size_t m_lanes;
    std::uint64_t m_count;
};

class Sum
{
public:
    void add(double term)
    {
        m_value += term;
        m_sizes += std::abs(term);
        m_peak = std::max(m_peak, std::abs(value()));
        ++m_count;
    }

    double value() const { return double(m_value); }
    double count() const { return std::max(m_count, 1.0); }

    /// Each addition rounds the running sum, and those errors add up as a random walk does. Both bounds are several
    /// standard deviations of that walk: the first for terms of either sign, the second for long runs of one sign.
    double error(double epsilon) const { return 4 * epsilon * std::max(m_sizes, std::sqrt(m_count) * m_peak / 9); }

private:
    long double m_value = 0;
    double m_sizes = 0;
    double m_peak = 0;
    double m_count = 0;
};

/// Which of the terms make each output.
enum class Grouping { Rows, RowMeans, Columns, Running, RunningBefore };

/// `factors` may be null, and is repeated if it is shorter than `terms`, as a vector is for each row of a matrix.
std::vector<Allowance> allowancesIfSums(const Buffer &expected, const Floats &terms, const Floats *factors,
                                        Grouping grouping, const std::stop_token &stop)
{
    const Floats outputs(expected);
    const bool isRunning = grouping >= Grouping::Running;
    if (isRunning ? terms.count() != outputs.count() : terms.count() <= outputs.count())
        return {};
    const ScalarType type = expected.type.lanes[0].type;
    const std::uint64_t length = (terms.count() + outputs.count() - 1) / outputs.count();
    std::vector<Allowance> allowances;
    Sum sum;
    const auto add = [&](std::uint64_t first, std::uint64_t end, std::uint64_t step) {
        for (std::uint64_t index = first; index < std::min(end, terms.count()); index += step) {
            if (index % (1 << 16) == 0)
                throwIfStopped(stop);
            sum.add(terms[index] * (factors ? (*factors)[index % factors->count()] : 1));
        }
    };
    for (std::uint64_t index = 0; index < outputs.count(); ++index) {
        sum = isRunning ? sum : Sum();
        if (grouping == Grouping::Columns)
            add(index, terms.count(), outputs.count());
        else if (grouping != Grouping::RunningBefore)
            add(index * length, (index + 1) * length, 1);
        else if (index > 0)
            add(index - 1, index, 1);
        const double divisor = grouping == Grouping::RowMeans ? sum.count() : 1;
        const double exact = sum.value() / divisor;
        const double error = sum.error(type == ScalarType::Double ? DBL_EPSILON : FLT_EPSILON) / divisor;
        const double ownError = std::abs(outputs[index] - exact);
        if (!std::isfinite(error) || !(ownError <= error + defaultRelativeTolerance(type) * std::abs(exact)))
            return {};
        // Zero passes only if it is the more exact of the two.
        allowances.emplace_back().widen(error + ownError, std::abs(exact) <= ownError, outputs[index]);
    }
    return allowances;
}

} // namespace

std::vector<Allowance> allowancesOfSums(const Buffer &expected, const std::vector<Buffer> &inputs,
                                        const std::stop_token &stop)
{
    std::vector<Floats> floats;
    for (const Buffer &input : inputs) {
        if (Floats::suits(expected) && Floats::suits(input) && floats.size() < mostInputs)
            floats.emplace_back(input);
    }
    std::vector<std::pair<const Floats *, const Floats *>> candidates;
    for (const Floats &terms : floats) {
        candidates.emplace_back(&terms, nullptr);
        for (const Floats &factors : floats) {
            if (factors.count() == terms.count() ? &factors >= &terms : terms.count() % factors.count() == 0)
                candidates.emplace_back(&terms, &factors);
        }
    }
    for (const Grouping grouping :
         {Grouping::Rows, Grouping::Running, Grouping::RunningBefore, Grouping::Columns, Grouping::RowMeans}) {
        for (const auto &[terms, factors] : candidates) {
            if (grouping == Grouping::Columns && expected.valueCount() == 1)
                continue;
            std::vector<Allowance> allowances = allowancesIfSums(expected, *terms, factors, grouping, stop);
            // An input of zeros explains nothing.
            if (std::ranges::any_of(allowances, [](const Allowance &each) { return each.error > 0; }))
                return allowances;
        }
    }
    return {};
}

} // namespace kernelpad
