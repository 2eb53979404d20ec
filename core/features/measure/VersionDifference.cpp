#include "core/features/measure/VersionDifference.h"

#include "core/project/SetupText.h"

#include <dtl/dtl.hpp>

#include <sstream>

namespace kernelpad {
namespace {

constexpr std::size_t longestValue = 2000;
/// The time grows with the square of the lines that differ.
constexpr std::size_t mostComparedLines = 2000;
constexpr std::size_t contextLines = 3;

std::string differenceOf(std::string_view title, std::string_view earlier, std::string_view later)
{
    const std::vector<std::string_view> before = splitLines(earlier);
    const std::vector<std::string_view> after = splitLines(later);
    if (before == after)
        return {};
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    const auto end = static_cast<std::size_t>(
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
    if (std::max(before.size(), after.size()) > start + end + contextLines + mostComparedLines)
        return i18n("--- {}\nThe changes span more than {} lines from line {} on, which is too many to show.\n", title,
                    formatCount(mostComparedLines), start + 1);
    dtl::Diff<std::string_view, std::vector<std::string_view>> difference(before, after);
    difference.compose();
    difference.composeUnifiedHunks();
    std::ostringstream text;
    difference.printUnifiedFormat(text);
    return format("--- {}\n{}", title, text.str());
}

} // namespace

std::string valuesTextOf(const Version &version)
{
    Setup setup = version.setup().forRunning();
    for (auto &[name, argument] : setup.arguments)
        argument.value = shortened(argument.value, longestValue);
    for (auto &[name, expectation] : setup.expectations)
        expectation.value = shortened(expectation.value, longestValue);
    return shortened(writeSetup(setup, ""), 10 * longestValue);
}

std::string differenceBetween(const Version &earlier, const Version &later)
{
    return differenceOf(i18n("the source"), earlier.source(), later.source())
           + differenceOf(i18n("the script"), earlier.setup().scriptText(), later.setup().scriptText())
           + differenceOf(i18n("the values"), valuesTextOf(earlier), valuesTextOf(later));
}

} // namespace kernelpad
