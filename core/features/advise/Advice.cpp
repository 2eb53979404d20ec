#include "core/features/advise/Advice.h"

#include "core/features/measure/Json.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace kernelpad {

std::string_view AdviceItem::ruleName() const
{
    constexpr std::array names{"uncoalesced",  "bank-conflicts", "divergence", "idle-lanes",        "barriers",
                               "small-launch", "occupancy",      "spills",     "atomic-contention", "repeated-loads",
                               "slow-math",    "unvectorised",   "transfers"};
    return names.at(static_cast<std::size_t>(rule));
}

std::string_view AdviceItem::title() const
{
    const std::array titles{i18n("Scattered accesses"), i18n("Bank conflicts"),  i18n("Divergence"),
                            i18n("Idle lanes"),         i18n("Many barriers"),   i18n("Too small a launch"),
                            i18n("Low occupancy"),      i18n("Spills"),          i18n("Contended atomics"),
                            i18n("Repeated accesses"),  i18n("Slow arithmetic"), i18n("No vectors"),
                            i18n("Transfers")};
    return titles.at(static_cast<std::size_t>(rule));
}

std::string AdviceItem::gainText() const
{
    return i18n("about {:.{}f}× faster", speedup, speedup < 10 ? 1 : 0);
}

std::string Advice::headline() const
{
    const std::string reach = share ? i18n(", at {}", share->text()) : "";
    if (measuredTime > 0)
        return i18n("{} takes {} on {}{}", kernel, formatDuration(measuredTime), hardware, reach);
    return share ? i18n("{} would take about {} on {}{}", kernel, formatDuration(modelTime), hardware, reach)
                 : i18n("{} on {}", kernel, hardware);
}

std::string Advice::summary() const
{
    if (!items.empty())
        return i18n("each gain is a model's estimate for that change alone, so profile again after each change");
    if (isNearLimit)
        return i18n("the kernel is near the limit of this hardware, so there is no advice. Only less data or less "
                    "arithmetic would make it much faster");
    if (isUntraced)
        return i18n("there is no advice, since the kernel could not be traced");
    return i18n("no rule expects a gain of a tenth or more. Tune may still find better sizes");
}

Json jsonOf(const Advice &advice)
{
    Json items = Json::array();
    for (const AdviceItem &item : advice.items)
        items.push_back({{"rule", item.ruleName()},
                         {"file", item.where.file},
                         {"line", item.where.line},
                         {"message", item.message},
                         {"fix", item.fix},
                         {"speedup", std::round(100 * item.speedup) / 100},
                         {"example", item.example}});
    const auto time = [](double nanoseconds) { return nanoseconds > 0 ? Json(std::llround(nanoseconds)) : Json(); };
    return {{"kernel", advice.kernel},
            {"advice", std::move(items)},
            {"near_limit", advice.isNearLimit},
            {"share", advice.share ? Json(advice.share->fraction) : Json()},
            {"bound", advice.share ? Json(advice.share->isMemoryBound ? "memory" : "compute") : Json()},
            {"median_ns", time(advice.measuredTime)},
            {"model_ns", time(advice.modelTime)},
            {"notes", advice.notes}};
}

} // namespace kernelpad
