#include "core/features/tune/GuidedSearch.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace kernelpad {
namespace {

/// The model's time grows with the cube of what it holds. Beyond this, it keeps the best half and a sample of the rest.
constexpr std::size_t mostModelled = 160;
constexpr std::size_t centres = 3;
constexpr std::size_t mostValuesNearby = 24;
constexpr std::size_t farCandidates = 150;

double expectedImprovement(const SpeedModel::Prediction &prediction)
{
    const double lead = prediction.mean / prediction.deviation;
    const double density = std::exp(-lead * lead / 2) / std::sqrt(2 * std::numbers::pi);
    return prediction.deviation * (lead * std::erfc(-lead / std::numbers::sqrt2) / 2 + density);
}

} // namespace

GuidedSearch::GuidedSearch(const std::vector<std::vector<std::string>> &values, std::vector<Point> sample,
                           std::function<bool(const Point &)> isAllowed, std::uint64_t seed)
    : m_sample(std::move(sample))
    , m_isAllowed(std::move(isAllowed))
    , m_model(values)
    , m_random(seed)
{
    for (const std::vector<std::string> &texts : values)
        m_sizes.push_back(texts.size());
}

void GuidedSearch::tell(const Point &point, double time)
{
    m_results += m_speeds[point] ? 0 : 1;
    m_speeds[point] = time > 0 ? 1 / time : 0;
}

std::optional<Point> GuidedSearch::nextOfSample()
{
    while (m_taken < m_sample.size() && m_speeds.contains(m_sample[m_taken]))
        ++m_taken;
    return m_taken < m_sample.size() ? std::optional(m_sample[m_taken]) : std::nullopt;
}

std::vector<Point> GuidedSearch::updateModel()
{
    std::vector<std::pair<double, Point>> results;
    for (const auto &[point, speed] : m_speeds) {
        if (speed)
            results.emplace_back(*speed, point);
    }
    std::ranges::sort(results, std::greater());
    const double fastest = std::max(results.front().first, 1e-300);
    for (std::size_t place = mostModelled / 2; results.size() > mostModelled && place < mostModelled; ++place)
        std::swap(results[place], results[place + m_random() % (results.size() - place)]);
    results.resize(std::min(results.size(), mostModelled));

    std::vector<Point> points;
    std::vector<double> scores;
    for (const auto &[speed, point] : results) {
        points.push_back(point);
        scores.push_back(std::pow(speed / fastest, 2)); // The square makes the good ones stand out.
    }
    std::vector<Point> best(points.begin(), points.begin() + std::ptrdiff_t(std::min(centres, points.size())));
    // One that is still under way counts as middling, so that the next one is not its twin.
    const double middling = scores[scores.size() / 4];
    for (const auto &[point, speed] : m_speeds) {
        if (!speed && points.size() < 2 * mostModelled) {
            points.push_back(point);
            scores.push_back(middling);
        }
    }
    const bool learns = 10 * m_results >= 11 * m_resultsAtLearning + 10;
    m_resultsAtLearning = learns ? m_results : m_resultsAtLearning;
    m_model.fit(std::move(points), std::move(scores), learns);
    return best;
}

std::vector<Point> GuidedSearch::candidatesNear(const std::vector<Point> &best)
{
    std::set<Point> candidates;
    const auto consider = [&](const Point &point) {
        if (m_speeds.contains(point))
            return;
        const auto [verdict, isNew] = m_verdicts.try_emplace(point);
        if (isNew)
            verdict->second = m_isAllowed(point);
        if (verdict->second)
            candidates.insert(point);
    };
    for (const Point &centre : best) {
        for (std::size_t axis = 0; axis < m_sizes.size(); ++axis) {
            const std::size_t count = std::min(m_sizes[axis], mostValuesNearby);
            const std::size_t first = std::min(centre[axis] - std::min(centre[axis], count / 2), m_sizes[axis] - count);
            for (std::size_t step = 0; step < count; ++step) {
                Point point = centre;
                point[axis] = first + step;
                consider(point);
                // A constraint often lets two values change only together.
                const std::size_t other = m_random() % m_sizes.size();
                point[other] = m_random() % m_sizes[other];
                consider(point);
            }
        }
    }
    for (std::size_t draw = 0; draw < farCandidates && !m_sample.empty(); ++draw) {
        if (const Point &point = m_sample[m_random() % m_sample.size()]; !m_speeds.contains(point))
            candidates.insert(point);
    }
    return {candidates.begin(), candidates.end()};
}

std::optional<Point> GuidedSearch::next()
{
    std::optional<Point> chosen = nextOfSample();
    const bool hasSuccess = std::ranges::any_of(m_speeds, [](const auto &entry) { return entry.second > 0.0; });
    if (hasSuccess && (!chosen || (m_speeds.size() >= randomTries && m_results >= randomTries / 2))) {
        double most = -1;
        for (Point &candidate : candidatesNear(updateModel())) {
            if (const double gain = expectedImprovement(m_model.predict(candidate)); gain > most) {
                most = gain;
                chosen = std::move(candidate);
            }
        }
    }
    if (chosen)
        exclude(*chosen);
    return chosen;
}

} // namespace kernelpad
