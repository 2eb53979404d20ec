#include "core/model/display/Envelope.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {

Envelope envelopeOf(const Series &series, std::size_t lane, std::uint64_t first, std::uint64_t count,
                    std::size_t stretches, const std::stop_token &stop)
{
    Envelope envelope;
    const std::uint64_t length = count / std::max<std::size_t>(stretches, 1) + 1;
    for (const std::uint64_t end = first + count; first < end; first += length) {
        throwIfStopped(stop);
        Envelope::Point low{0, HUGE_VAL};
        Envelope::Point high{0, -HUGE_VAL};
        std::optional<std::uint64_t> nonFinite;
        series.forEach(lane, first, std::min(length, end - first), [&](std::uint64_t element, double value) {
            if (!std::isfinite(value)) {
                nonFinite = nonFinite.value_or(element);
                return;
            }
            if (value < low.value)
                low = {element, value};
            if (value > high.value)
                high = {element, value};
        });
        if (nonFinite)
            envelope.nonFinite.push_back(*nonFinite);
        if (low.value <= high.value)
            envelope.points.push_back(low.element < high.element ? low : high);
        if (low.element != high.element)
            envelope.points.push_back(low.element < high.element ? high : low);
    }
    return envelope;
}

} // namespace kernelpad
