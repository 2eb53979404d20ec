#include "core/project/Project.h"

#include "core/base/Outcome.h"
#include "core/base/Text.h"
#include "core/notation/Expression.h"

#include <charconv>

namespace kernelpad {

std::string EditTarget::text() const
{
    return lane.empty() ? std::to_string(element) : format("{}.{}", element, lane);
}

std::optional<EditTarget> EditTarget::parse(std::string_view text)
{
    EditTarget target;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), target.element);
    text.remove_prefix(end - text.data());
    if (error != std::errc() || !(text.empty() || (text.size() > 1 && text[0] == '.')))
        return {};
    target.lane = text.substr(text.empty() ? 0 : 1);
    return target;
}

BuildOptions Project::buildOptions() const
{
    BuildOptions options = BuildOptions::parse(setup.options, folder());
    options.reader = sourceReader;
    options.decode = [](std::string bytes) { return TextFile::decode(std::move(bytes)).text; };
    options.editedHeaders = headers;
    for (const auto &[name, value] : setup.defines)
        options.define(name, value);
    for (const std::string &includeFolder : setup.includeFolders)
        options.includeFolders.push_back(folder() / includeFolder);
    return options;
}

const std::string &Setup::scriptText() const
{
    static const std::string none;
    return script() ? script()->text : none;
}

const LaunchText &Setup::launch() const
{
    static const LaunchText none;
    return script() ? none : std::get<LaunchText>(host);
}

void Setup::setScriptText(std::string text)
{
    if (script())
        script()->text = std::move(text);
}

void Setup::setLaunch(LaunchText launch)
{
    if (!script())
        host = std::move(launch);
}

void Setup::setLaunch(std::string LaunchText::*field, std::string sizes)
{
    if (auto *launch = std::get_if<LaunchText>(&host))
        launch->*field = std::move(sizes);
}

Setup Setup::forRunning() const
{
    Setup setup = *this;
    setup.bench = {};
    setup.tune = {};
    setup.sweep = {};
    return setup;
}

std::map<std::string, std::string> localSizeNames(const LaunchText &launch)
{
    std::map<std::string, std::string> names;
    std::vector<std::string> sizes;
    attempt([&] { sizes = splitList(launch.local); });
    if (sizes.empty() || sizes[0] == "auto")
        return names;
    sizes.resize(3, "1");
    for (const std::string &name : splitWords(localNames))
        names.emplace(name, sizes[names.size()]);
    return names;
}

} // namespace kernelpad
