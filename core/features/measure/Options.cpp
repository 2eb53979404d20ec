#include "core/features/measure/Options.h"

#include "core/base/Outcome.h"
#include "core/languages/Expansion.h"
#include "core/notation/Expression.h"
#include "core/project/SetupText.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace kernelpad {
namespace {

constexpr std::size_t maxValues = 1000;

template<typename T>
std::optional<T> wholeTextAs(std::string_view text)
{
    text = trimmed(text);
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> setting(std::string_view what, std::string_view text, std::string_view unit, bool mayBeZero)
{
    std::string_view digits = trimmed(text);
    if (digits.empty())
        return {};
    if (digits.ends_with(unit))
        digits.remove_suffix(unit.size());
    const auto number = numberIn(digits);
    if (!number || *number < 0 || (*number == 0 && !mayBeZero))
        fail(Status::BadInput, "{} must be a number {} 0, not '{}'", what,
             mayBeZero ? i18n("of at least") : i18n("above"), shortened(text));
    return number;
}

std::vector<std::string> rangeOf(std::string_view text, std::size_t dots)
{
    const std::string_view rest = trimmed(text.substr(dots + 2));
    const std::size_t sign = rest.find_first_of("*+");
    const bool adds = sign != std::string_view::npos && rest[sign] == '+';
    const auto first = integerIn(text.substr(0, dots));
    const auto last = integerIn(rest.substr(0, sign));
    const auto step = sign == std::string_view::npos ? 2 : integerIn(rest.substr(sign + 1));
    if (!first || !last || !step)
        fail(Status::BadInput, "'{}' is not a range of whole numbers, such as 16..256, 1..81 * 3 or 0..30 + 10",
             shortened(text));
    if (*last < *first || *step < (adds ? 1 : 2) || (!adds && *first < 1))
        fail(Status::BadInput, "the range '{}' never reaches its end", text);
    std::vector<std::string> values;
    for (std::int64_t value = *first; value <= *last && values.size() <= maxValues;) {
        values.push_back(std::to_string(value));
        if (adds ? __builtin_add_overflow(value, *step, &value) : __builtin_mul_overflow(value, *step, &value))
            break;
    }
    return values;
}

/// With its headers, and without comments or the project's defines.
std::string ownSourceOf(const Project &project)
{
    BuildOptions options = project.buildOptions();
    options.defines.clear();
    return expand(project.source.text, project.sourcePath, options).program.text;
}

/// As "16x8".
std::string localSizeOf(std::string text)
{
    if (text == "auto")
        return text;
    constexpr std::string_view cross = "×";
    for (std::size_t at = text.find(cross); at != std::string::npos; at = text.find(cross))
        text.replace(at, cross.size(), "x");
    text = lowercase(text);
    std::vector<std::string> sizes;
    for (const std::string_view part : split(text, 'x')) {
        const auto size = integerIn(part);
        if (!size || *size < 1 || sizes.size() == 3)
            fail(Status::BadInput, "'{}' is not a local size, such as 64, 16x8 or auto", shortened(text));
        sizes.push_back(std::to_string(*size));
    }
    return join(sizes, "x");
}

} // namespace

std::optional<double> numberIn(std::string_view text)
{
    const auto number = wholeTextAs<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> integerIn(std::string_view text)
{
    return wholeTextAs<std::int64_t>(text);
}

BenchOptions BenchOptions::parse(const BenchText &text)
{
    BenchOptions options;
    const std::string_view cache = trimmed(text.cache);
    if (!cache.empty() && !isOneOf(cache, "warm cold"))
        fail(Status::BadInput, "the cache must be warm or cold, not '{}'", shortened(cache));
    options.isCold = cache == "cold";
    options.seconds = setting(i18n("the sampling time in seconds"), text.seconds, "s", false).value_or(options.seconds);
    options.precision =
        setting(i18n("the precision in per cent"), text.precision, "%", true).value_or(100 * options.precision) / 100;
    options.tolerance = {setting("rtol", text.rtol, "", true), setting("atol", text.atol, "", true),
                         setting("ulp", text.ulp, "", true)};
    return options;
}

Axis Axis::parse(std::string_view name, std::string_view values)
{
    Axis axis{std::string(trimmed(name))};
    if (!isName(axis.name))
        fail(Status::BadInput, "'{}' is not 'local' or the name of a define, a parameter or an argument",
             shortened(name));
    within(i18n("the values of {}", axis.name), [&] {
        for (const std::string &item : splitList(values)) {
            if (item.empty() || contains(item, "\n"))
                fail(Status::BadInput, "one of them is {}", item.empty() ? i18n("empty") : i18n("more than a line"));
            const std::size_t dots = item.find("..");
            for (const std::string &one : dots == std::string::npos ? std::vector{item} : rangeOf(item, dots)) {
                if (const std::string value = axis.isLocal() ? localSizeOf(one) : one;
                    std::ranges::count(axis.values, value) == 0)
                    axis.values.push_back(value);
            }
            if (axis.values.size() > maxValues)
                fail(Status::BadInput, "there are more than {}", maxValues);
        }
        if (axis.values.empty())
            fail(Status::BadInput, "there are none; write a list such as {}",
                 axis.isLocal() ? "16x16, 32x8" : "1, 2, 4");
    });
    return axis;
}

Axis Axis::parse(std::string_view text)
{
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        fail(Status::BadInput, "write what to vary as NAME = VALUES, such as n = 1024..65536{}",
             trimmed(text).empty() ? "" : i18n(", not '{}'", shortened(text)));
    return parse(text.substr(0, equals), text.substr(equals + 1));
}

void Axis::apply(const std::string &value, Setup &setup, const KernelInfo *kernel) const
{
    if (isLocal()) {
        const auto sizes = split(value, 'x');
        setup.setLaunch(&LaunchText::local, join({sizes.begin(), sizes.end()}, ", "));
    } else if (setup.parameters.find(name)) {
        setup.parameters[name] = value;
    } else if (kernel ? kernel->find(name) != nullptr : setup.arguments.find(name) && !setup.defines.find(name)) {
        setup.arguments[name].assign(value);
    } else {
        setup.defines[name] = value;
    }
}

bool Axis::isUsedIn(const Project &project) const
{
    Setup others = project.setup.forRunning();
    others.defines = others.parameters = {};
    std::string text = ownSourceOf(project) + writeSetup(others, "") + others.scriptText();
    for (const auto *list : {&project.setup.defines, &project.setup.parameters}) {
        for (const auto &[other, value] : *list)
            text += " " + value;
    }
    return isLocal() || mentions(text, name);
}

void Axis::checkOverridable(const Project &project, const KernelInfo *kernel) const
{
    if (isLocal() && project.setup.script())
        fail(Status::BadInput, "the script gives each launch its local size: make that a parameter, and vary it");
    Setup setup = project.setup;
    setup.defines.erase(name);
    apply(values.front(), setup, kernel);
    const std::string source = setup.defines.find(name) ? ownSourceOf(project) : "";
    bool isGuarded = false;
    for (std::string_view line : splitLines(source)) {
        line = trimmed(line);
        if (!line.starts_with('#') || !mentions(line, name))
            continue;
        line = trimmed(line.substr(1));
        const std::string_view directive = leadingName(line);
        isGuarded = isGuarded || isOneOf(directive, "ifndef ifdef") || mentions(line, "defined");
        if (directive == "define" && !isGuarded && leadingName(trimmed(line.substr(directive.size()))) == name)
            fail(Status::BadInput,
                 "the source's own #define {0} would override every value; put it between #ifndef {0} and #endif",
                 name);
    }
}

} // namespace kernelpad
