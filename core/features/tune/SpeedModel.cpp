#include "core/features/tune/SpeedModel.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

namespace kernelpad {
namespace {

/// How much two values differ for being other values at all, for lying apart, and for their alignment.
constexpr double shareOfIdentity = 0.3;
constexpr double shareOfRank = 0.6;
constexpr double shareOfAlignment = 0.4;

constexpr double usualWeight = 0.3;
/// How strongly a weight is drawn to the usual one, since a few dozen results could suggest any.
constexpr double trustInUsualWeight = 0.5;
constexpr double noise = 0.003;

double wholeNumberIn(const std::string &text)
{
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? double(number) : 0;
}

} // namespace

SpeedModel::SpeedModel(const std::vector<std::vector<std::string>> &values)
    : m_weights(values.size(), usualWeight)
{
    for (const std::vector<std::string> &texts : values) {
        std::vector<double> numbers(texts.size());
        std::ranges::transform(texts, numbers.begin(), wholeNumberIn);
        std::vector<std::size_t> order(texts.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t index) { return numbers[index]; });

        std::vector<Traits> &traits = m_traits.emplace_back(texts.size());
        for (std::size_t place = 0; place < order.size(); ++place) {
            const auto number = static_cast<std::uint64_t>(std::clamp(numbers[order[place]], 1.0, 1e18));
            traits[order[place]] = {double(place) / double(std::max<std::size_t>(order.size() - 1, 1)),
                                    double(std::countr_zero(number))};
        }
        const auto [least, most] = std::ranges::minmax(traits, {}, &Traits::alignment);
        for (Traits &each : traits)
            each.alignment = (each.alignment - least.alignment) / std::max(most.alignment - least.alignment, 1.0);
    }
}

double SpeedModel::similarity(const Point &a, const Point &b) const
{
    double distance = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
        if (a[axis] == b[axis])
            continue;
        const Traits &x = m_traits[axis][a[axis]];
        const Traits &y = m_traits[axis][b[axis]];
        distance += m_weights[axis]
                    * (shareOfIdentity + shareOfRank * std::abs(x.rank - y.rank)
                       + shareOfAlignment * std::abs(x.alignment - y.alignment));
    }
    return std::exp(-distance);
}

void SpeedModel::solve(std::vector<double> &column) const
{
    for (std::size_t row = 0; row < column.size(); ++row) {
        const std::vector<double> &factors = m_factor[row];
        column[row] = (column[row] - std::transform_reduce(factors.begin(), factors.end() - 1, column.begin(), 0.0))
                      / factors.back();
    }
}

double SpeedModel::factor()
{
    m_factor.clear();
    double plausibility = 0;
    for (const Point &point : m_points) {
        std::vector<double> row(m_factor.size());
        for (std::size_t earlier = 0; earlier < row.size(); ++earlier)
            row[earlier] = similarity(point, m_points[earlier]);
        solve(row);
        row.push_back(
            std::sqrt(std::max(1 + noise - std::inner_product(row.begin(), row.end(), row.begin(), 0.0), noise)));
        plausibility -= std::log(row.back());
        m_factor.push_back(std::move(row));
    }
    solve(m_solvedScores = m_scores);
    const auto count = double(m_scores.size());
    m_variance = std::max(
        std::inner_product(m_solvedScores.begin(), m_solvedScores.end(), m_solvedScores.begin(), 0.0) / count, 1e-6);
    for (const double weight : m_weights)
        plausibility -= trustInUsualWeight * std::pow(std::log(weight / usualWeight), 2);
    return plausibility - count / 2 * std::log(m_variance);
}

void SpeedModel::fit(std::vector<Point> points, std::vector<double> scores, bool learnsWeights)
{
    m_points = std::move(points);
    m_scores = std::move(scores);
    const auto count = double(m_scores.size());
    const double mean = std::accumulate(m_scores.begin(), m_scores.end(), 0.0) / count;
    for (double &score : m_scores)
        score -= mean;
    const double spread =
        std::sqrt(std::inner_product(m_scores.begin(), m_scores.end(), m_scores.begin(), 0.0) / count);
    for (double &score : m_scores)
        score /= std::max(spread, 1e-12);
    m_best = std::ranges::max(m_scores);

    double best = factor();
    if (!learnsWeights)
        return;
    for (std::size_t axis = 0; axis < m_weights.size(); ++axis) {
        for (const double step : {1.6, 1 / 1.6}) {
            if (m_traits[axis].size() == 1)
                break;
            m_weights[axis] *= step;
            if (const double plausibility = factor(); plausibility > best) {
                best = plausibility;
                break;
            }
            m_weights[axis] /= step;
        }
    }
    factor();
}

SpeedModel::Prediction SpeedModel::predict(const Point &point) const
{
    std::vector<double> column(m_points.size());
    std::ranges::transform(m_points, column.begin(), [&](const Point &known) { return similarity(point, known); });
    solve(column);
    const double explained = std::inner_product(column.begin(), column.end(), column.begin(), 0.0);
    return {std::inner_product(column.begin(), column.end(), m_solvedScores.begin(), 0.0) - m_best,
            std::sqrt(m_variance * std::max(1 - explained, 1e-9))};
}

} // namespace kernelpad
