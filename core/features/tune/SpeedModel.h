#pragma once

#include <string>
#include <vector>

namespace kernelpad {

/// A configuration, as the position of its value on each axis.
using Point = std::vector<std::size_t>;

/// Predicts a configuration's score from the scores of similar ones. It is a Gaussian process that learns how much each
/// axis matters.
class SpeedModel
{
public:
    struct Prediction
    {
        double mean = 0;
        double deviation = 0;
    };

    /// `values` has the texts of each axis's values.
    explicit SpeedModel(const std::vector<std::vector<std::string>> &values);

    /// Replaces what the model knows. With `learnsWeights`, it also adapts the axes' weights, which takes far longer.
    void fit(std::vector<Point> points, std::vector<double> scores, bool learnsWeights);
    /// In standard deviations of the scores that it was given, and relative to the best of them.
    Prediction predict(const Point &point) const;

private:
    /// Both numbers run from 0 to 1 along an axis.
    struct Traits
    {
        double rank = 0;
        double alignment = 0; ///< How often 2 divides the value. Hardware favours powers of two.
    };

    double similarity(const Point &a, const Point &b) const;
    /// Factors the matrix of similarities, and returns how plausible the weights are.
    double factor();
    /// Solves for the factor's lower triangle, in place.
    void solve(std::vector<double> &column) const;

    std::vector<std::vector<Traits>> m_traits;
    std::vector<double> m_weights;
    std::vector<Point> m_points;
    std::vector<double> m_scores;
    std::vector<std::vector<double>> m_factor;
    std::vector<double> m_solvedScores;
    double m_variance = 1;
    double m_best = 0;
};

} // namespace kernelpad
