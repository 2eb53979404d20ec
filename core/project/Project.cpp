#include "core/project/Project.h"

#include "core/base/Outcome.h"
#include "core/base/Text.h"
#include "core/languages/SourceTokens.h"
#include "core/notation/Expression.h"
#include "core/notation/Value.h"

#include <charconv>

namespace kernelpad {
namespace {

/// A script names an instance of a template in quotes.
std::vector<std::string> kernelsNamedIn(const Setup &setup)
{
    std::vector<std::string> names;
    if (!setup.script() && setup.kernel.empty())
        return names;
    const std::vector<std::string_view> tokens = tokenise(setup.scriptText());
    for (std::size_t at = 2; at < tokens.size(); ++at) {
        if (tokens[at - 2] == "kernels" && tokens[at - 1] == "[" && tokens[at].size() > 2)
            names.emplace_back(tokens[at].substr(1, tokens[at].size() - 2));
    }
    if (!setup.script())
        names.push_back(setup.kernel);
    for (const auto &entry : setup.expectations) {
        attempt([&] { names.push_back(ReferenceValue::parse(entry.second.value).value_or(ReferenceValue()).kernel); });
    }
    std::erase(names, "");
    return names;
}

} // namespace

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
    options.kernels = kernelsNamedIn(setup);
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
    auto *launch = std::get_if<LaunchText>(&host);
    if (!launch)
        return;
    if (field == &LaunchText::global || field == &LaunchText::grid)
        launch->global = launch->grid = "";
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
