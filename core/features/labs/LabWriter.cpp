#include "core/features/labs/LabWriter.h"

#include "core/project/SetupText.h"

namespace kernelpad {
namespace {

/// Keeps either what the two agree on, or what they do not.
void sift(Setup &setup, const Setup &other, bool keepsSame)
{
    const auto siftText = [&](std::string &text, const std::string &others) {
        text = (text == others) == keepsSame ? text : "";
    };
    const auto siftList = [&](auto &entries, const auto &others) {
        for (const std::string &name : entries.names()) {
            if ((others.find(name) && *others.find(name) == *entries.find(name)) != keepsSame)
                entries.erase(name);
        }
    };
    siftText(setup.kernel, other.kernel);
    siftText(setup.options, other.options);
    if (auto *launch = std::get_if<LaunchText>(&setup.host)) {
        for (const auto size : launchFields)
            siftText(launch->*size, other.launch().*size);
    }
    siftList(setup.defines, other.defines);
    siftList(setup.parameters, other.parameters);
    siftList(setup.arguments, other.arguments);
    siftList(setup.expectations, other.expectations);
}

} // namespace

std::string labText(const Lab &lab)
{
    Setup base = lab.cases.front().setup;
    for (const LabCase &labCase : lab.cases)
        sift(base, labCase.setup, true);

    std::vector<std::string> hints = lab.hints;
    std::ranges::transform(hints, hints.begin(), tomlString);
    const std::string labKeys =
        format("hints = [{}]\ntimeout = {}\nmax_instructions = {}\nmemory = {}\n", join(hints, ", "),
               lab.limits.seconds, lab.limits.instructions, lab.limits.mebibytes);
    static_assert(labFormat == projectFormat, "the project's writer gives the number");
    std::string text = writeSetup(base, "");
    text.insert(std::min(text.find("\n["), text.size()), labKeys); // Above the first table.
    text += lab.advice.empty() ? "" : "\n[advice]\n";
    for (const auto &[name, advice] : lab.advice)
        text += format("{} = {}\n", name, tomlString(advice));
    for (const LabCase &labCase : lab.cases)
        text += caseText(labCase, base);
    return text;
}

std::string caseText(const LabCase &labCase, const Setup &base)
{
    std::string text = format("\n[[case]]\nname = {}\npoints = {}\n", tomlString(labCase.name), labCase.points);
    text += labCase.isHidden ? "hidden = true\n" : "";
    text += labCase.needsCleanCheck ? "" : "check = false\n";
    text += labCase.setup.seed == base.seed ? "" : format("seed = {}\n", labCase.setup.seed);

    Setup own = labCase.setup;
    sift(own, base, false);
    if (labCase.setup.launch().local.empty() && !base.launch().local.empty())
        own.setLaunch(&LaunchText::local, "auto");
    text += writeSetupInline(own);

    std::vector<std::string> budgets;
    budgets.reserve(labCase.budgets.size());
    for (const auto &[name, limit] : labCase.budgets)
        budgets.push_back(format("{} = {}", name, tomlValue(limit)));
    return budgets.empty() ? text : format("{}budget = {{ {} }}\n", text, join(budgets, ", "));
}

} // namespace kernelpad
