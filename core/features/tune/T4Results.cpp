#include "core/features/tune/T4Results.h"

#include "core/base/Files.h"
#include "core/base/UserJson.h"
#include "core/features/measure/Json.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

#include <cmath>
#include <numeric>
#include <set>

namespace kernelpad {
namespace {

constexpr std::size_t mostT4Bytes = std::size_t{256} << 20;

/// T4's word for each way in which a configuration fails.
constexpr auto invalidities = std::to_array<std::pair<std::string_view, Status>>({{"correct", Status::Ok},
                                                                                  {"correctness", Status::Mismatch},
                                                                                  {"compile", Status::BuildFailed},
                                                                                  {"timeout", Status::Timeout},
                                                                                  {"runtime", Status::Crashed}});

std::string unpacked(const std::filesystem::path &path, const std::stop_token &stop)
{
    const InputFile regular(path); // It says why a file cannot be read.
    const std::unique_ptr<gzFile_s, decltype(&::gzclose)> file(::gzopen(path.c_str(), "rbe"), ::gzclose);
    std::string text;
    std::array<char, 1 << 16> piece{};
    for (int count = 0; file && (count = ::gzread(file.get(), piece.data(), piece.size())) > 0;) {
        throwIfStopped(stop);
        if (text.append(piece.data(), count).size() > mostT4Bytes)
            fail(Status::BadInput, "it holds more than {}", formatBytes(mostT4Bytes));
    }
    int error = Z_ERRNO;
    if (file)
        ::gzerror(file.get(), &error);
    if (error != Z_OK)
        fail(Status::BadInput, "it is damaged or cut short");
    return text;
}

double nanosecondsIn(std::string_view unit)
{
    const std::string name = lowercase(unit);
    for (const auto &[names, nanoseconds] : {std::pair{"ns nanoseconds", 1.0},
                                             {"us microseconds", 1e3},
                                             {"ms milliseconds miliseconds", 1e6},
                                             {"s seconds", 1e9}}) {
        if (isOneOf(name, names))
            return nanoseconds;
    }
    fail(Status::BadInput, "'{}' is no unit of time", shortened(unit));
}

Timing timingOf(const Json &result, const std::string &unit)
{
    const Json times = result.value("times", Json::object()).value("runtimes", Json::array());
    const std::uint64_t samples = std::max<std::size_t>(times.size(), 1);
    for (const Json &measurement : result.value("measurements", Json::array())) {
        if (const std::string own = measurement.value("unit", "");
            measurement.at("name") == "time" && measurement.at("value").is_number())
            return {{measurement.at("value").get<double>() * nanosecondsIn(own.empty() ? unit : own)},
                    samples,
                    StopReason::Decided};
    }
    const std::vector<double> numbers = times;
    return {{std::accumulate(numbers.begin(), numbers.end(), 0.0) / double(samples) * nanosecondsIn(unit)},
            samples,
            StopReason::Decided};
}

Trial trialOf(const Json &result, const std::string &unit, Space &space)
{
    Trial trial;
    const Json &configuration = result.at("configuration");
    if (!configuration.is_object() || configuration.empty()
        || (!space.axes.empty() && configuration.size() != space.axes.size()))
        fail(Status::BadInput, "its configuration does not name the same parameters as the first");
    if (space.axes.empty()) {
        for (const auto &[name, value] : configuration.items())
            space.axes.push_back({name});
    }
    for (Axis &axis : space.axes) {
        const Json &value = configuration.at(axis.name);
        const std::string &text =
            trial.values.emplace_back(value.is_string() ? value.get<std::string>() : value.dump());
        if (std::ranges::count(axis.values, text) == 0)
            axis.values.push_back(text);
    }
    const std::string invalidity = lowercase(trimmed(result.value("invalidity", "correct")));
    const auto *known = std::ranges::find(invalidities, invalidity, [](const auto &entry) { return entry.first; });
    if (known != invalidities.begin()) {
        trial.outcome = {known == invalidities.end() ? Status::Crashed : known->second,
                         i18n("it is recorded as '{}'", shortened(invalidity))};
        trial.standing = Trial::Standing::Failed;
        return trial;
    }
    trial.timing = timingOf(result, unit);
    trial.ownMedian = trial.timing.time.low = trial.timing.time.high = trial.timing.time.median;
    if (!(trial.ownMedian > 0 && trial.ownMedian < 1e18))
        fail(Status::BadInput, "it is recorded as correct, but has no time");
    return trial;
}

Tuning parseT4(const std::string &text, const std::stop_token &stop)
{
    const Json root = parseShallow(text, stop);
    if (!root.contains("results") || !root.at("results").is_array())
        fail(Status::BadInput, "it is not in the T4 format, since it has no list 'results'");
    const std::string unit = root.value("metadata", Json::object()).value("timeunit", "ms");
    Tuning tuning;
    std::set<Configuration> seen;
    for (std::size_t number = 0; const Json &result : root.at("results")) {
        throwIfStopped(stop);
        ++number;
        if (result.value("invalidity", "") == "constraints")
            continue;
        Trial trial = within(i18n("result {}", number), [&] { return trialOf(result, unit, tuning.space); });
        if (seen.insert(trial.values).second)
            tuning.trials.push_back(std::move(trial));
    }
    if (tuning.trials.empty())
        fail(Status::BadInput, "it has no results");
    return tuning;
}

} // namespace

Tuning readT4(const std::filesystem::path &path, const std::stop_token &stop)
{
    return within(path.string(), [&] {
        return explainingJsonErrors(i18n("it is not in the T4 format"),
                                    [&] { return parseT4(unpacked(path, stop), stop); });
    });
}

std::string t4TextOf(const Tuning &tuning)
{
    Json results = Json::array();
    for (const Trial &trial : tuning.trials) {
        if (trial.outcome.ok() && !trial.isTimed())
            continue;
        Json configuration = Json::object();
        for (std::size_t index = 0; index < trial.values.size(); ++index)
            configuration[tuning.space.axes[index].name] = valueOf(tuning.space.axes[index], trial.values[index]);
        const auto *known =
            std::ranges::find(invalidities, trial.outcome.status, [](const auto &entry) { return entry.second; });
        const double milliseconds = trial.timing.time.median / 1e6;
        Json &result = results.emplace_back(Json{{"configuration", std::move(configuration)},
                                                 {"times", Json::object()},
                                                 {"invalidity", known == invalidities.end() ? "runtime" : known->first},
                                                 {"correctness", trial.outcome.ok() ? 1 : 0},
                                                 {"measurements", Json::array()},
                                                 {"objectives", Json::array({"time"})}});
        if (trial.outcome.ok()) {
            result["times"]["runtimes"] = Json::array({milliseconds});
            result["measurements"].push_back({{"name", "time"}, {"value", milliseconds}, {"unit", "ms"}});
        }
    }
    return fileTextOf(
        {{"schema_version", "1.0.0"}, {"metadata", {{"timeunit", "milliseconds"}}}, {"results", std::move(results)}});
}

} // namespace kernelpad
