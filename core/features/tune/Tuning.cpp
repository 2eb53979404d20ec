#include "core/features/tune/Tuning.h"

#include <algorithm>
#include <array>

namespace kernelpad {

std::string_view Trial::standingName() const
{
    constexpr std::array names{"failed", "verified", "dropped", "contending", "slower", "tied", "best"};
    return names.at(static_cast<std::size_t>(standing));
}

std::string_view Trial::summary() const
{
    switch (outcome.status) {
    case Status::Ok: return standingName();
    case Status::Mismatch: return "wrong";
    case Status::BuildFailed: return i18n("no build");
    case Status::Timeout: return "hung";
    case Status::BadInput: return i18n("bad input");
    default: return statusName(outcome.status);
    }
}

std::vector<const Trial *> Tuning::best() const
{
    std::vector<const Trial *> winners;
    for (const Trial &trial : trials) {
        if (trial.standing >= Trial::Standing::Tied)
            winners.push_back(&trial);
    }
    std::ranges::stable_sort(winners, {}, &Trial::rank);
    return winners;
}

std::string Tuning::headline() const
{
    const std::vector<const Trial *> winners = best();
    if (winners.empty())
        return isFinished ? i18n("No configuration works")
                          : i18n("A sweep of ") + formatCount(planned, "configuration");
    return i18n("{} is best at {}{}", space.describe(winners[0]->values),
                formatDuration(winners[0]->timing.time.median),
                winners.size() > 1 ? i18n(", tied with ") + formatCount(winners.size() - 1, "other") : "");
}

std::string Tuning::details() const
{
    std::string result;
    if (untuned && untuned->ratio.confidence > 0) {
        const Interval &ratio = untuned->ratio;
        const Interval gain{1 / ratio.median, 1 / ratio.high, 1 / ratio.low, ratio.confidence};
        result = paceOf(gain) == Pace::Indistinguishable ? i18n("indistinguishable from untuned; ")
                                                         : i18n("{} than untuned; ", formatPace(gain));
    }
    if (const std::vector<const Trial *> winners = best(); recordedBest > 0 && !winners.empty())
        result = i18n("{:.1f} % of the best recorded speed; ", 100 * recordedBest / winners[0]->timing.time.median);
    const auto failed = std::ranges::count(trials, Trial::Standing::Failed, &Trial::standing);
    return result + format("{} tried{}", trials.size(), failed > 0 ? i18n(", {} failed", failed) : "");
}

} // namespace kernelpad
