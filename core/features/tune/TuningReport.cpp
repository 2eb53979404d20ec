#include "core/features/tune/TuningReport.h"

#include "core/features/measure/Tables.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace kernelpad {
namespace {

Json valuesOf(const Space &space, const Configuration &configuration)
{
    Json values = Json::object();
    for (std::size_t index = 0; index < configuration.size(); ++index)
        values[space.axes[index].name] = valueOf(space.axes[index], configuration[index]);
    return values;
}

Json jsonOfTrial(const Space &space, const Trial &trial)
{
    Json object{{"values", valuesOf(space, trial.values)}};
    object.update(entryOf(trial.outcome, trial.timing, trial.work));
    object["standing"] = trial.standingName();
    object["resumed"] = trial.isResumed;
    if (trial.isTimed())
        object["own_median_ns"] = std::llround(trial.ownMedian);
    if (trial.ratio.median > 0)
        object["to_best"] = trial.ratio.confidence > 0 ? jsonOf(trial.ratio) : Json{{"ratio", trial.ratio.median}};
    return object;
}

} // namespace

Json jsonOf(const Tuning &tuning)
{
    Json object{{"configurations", Json::array()},
                {"best", Json::array()},
                {"untuned", tuning.untuned ? jsonOfTrial(tuning.space, *tuning.untuned) : Json()},
                {"combinations", tuning.space.combinations()},
                {"planned", tuning.planned},
                {"resumed", std::ranges::count_if(tuning.trials, &Trial::isResumed)},
                {"finished", tuning.isFinished}};
    if (tuning.recordedBest > 0)
        object["recorded_best_ns"] = std::llround(tuning.recordedBest);
    for (const Trial &trial : tuning.trials)
        object["configurations"].push_back(jsonOfTrial(tuning.space, trial));
    for (const Trial *trial : tuning.best())
        object["best"].push_back(valuesOf(tuning.space, trial->values));
    return object;
}

std::string jsonTextOf(const Tuning &tuning)
{
    return fileTextOf(jsonOf(tuning));
}

std::string csvOf(const Tuning &tuning)
{
    CsvRow names;
    for (const Axis &axis : tuning.space.axes)
        names.push_back(axis.name);
    std::vector<CsvRow> rows{names + CsvRow{"status", "standing"} + timingColumns()
                             + CsvRow{"to_best", "to_best_low", "to_best_high", "message"}};
    for (const Trial &trial : tuning.trials) {
        rows.push_back(trial.values
                       + CsvRow{std::string(statusName(trial.outcome.status)), std::string(trial.standingName())}
                       + cellsOf(trial.timing, trial.work) + cellsOf(trial.ratio) + CsvRow{trial.outcome.message});
    }
    return csvOf(rows);
}

} // namespace kernelpad
