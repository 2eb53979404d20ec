#pragma once

#include "core/features/tune/SpeedModel.h"

#include <functional>
#include <map>
#include <optional>
#include <random>

namespace kernelpad {

/// Chooses the configurations to try under a budget. The first few are random. Each later one is that from which a
/// model of the results so far expects the largest improvement.
class GuidedSearch
{
public:
    static constexpr std::size_t randomTries = 16;

    /// `values` has the texts of each axis's values. `sample` is a random sample of the allowed configurations. The
    /// search also looks beside the best ones, wherever `isAllowed` lets it.
    GuidedSearch(const std::vector<std::vector<std::string>> &values, std::vector<Point> sample,
                 std::function<bool(const Point &)> isAllowed, std::uint64_t seed);

    /// A configuration that has not been given before, or nothing if none is left. Several may be taken before their
    /// results are told.
    std::optional<Point> next();
    /// `time` is in any one unit, and 0 if the configuration has failed. Telling it again replaces the result.
    void tell(const Point &point, double time);
    /// Keeps next() from giving the configuration.
    void exclude(const Point &point) { m_speeds.try_emplace(point); }

private:
    /// Returns the best configurations so far.
    std::vector<Point> updateModel();
    std::vector<Point> candidatesNear(const std::vector<Point> &best);
    std::optional<Point> nextOfSample();

    std::vector<std::size_t> m_sizes;
    std::vector<Point> m_sample;
    std::size_t m_taken = 0; ///< The sample's first ones have all been given.
    std::function<bool(const Point &)> m_isAllowed;
    std::map<Point, bool> m_verdicts; ///< The answers of `m_isAllowed` so far.
    /// Every configuration that has been given, with its speed once that is known.
    std::map<Point, std::optional<double>> m_speeds;
    std::size_t m_resultsAtLearning = 0;
    std::size_t m_results = 0;
    SpeedModel m_model;
    std::mt19937_64 m_random;
};

} // namespace kernelpad
