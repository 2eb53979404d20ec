#include "core/languages/ResourceUse.h"

#include "core/base/Text.h"

#include <charconv>

namespace kernelpad {
namespace {

std::optional<std::uint64_t> numberBefore(std::string_view text, std::string_view words)
{
    const std::size_t end = text.find(words);
    if (end == std::string_view::npos)
        return {};
    std::size_t start = end;
    while (start > 0 && isDigit(text[start - 1]))
        --start;
    std::uint64_t number = 0;
    const bool isNumber = std::from_chars(text.data() + start, text.data() + end, number).ec == std::errc();
    return isNumber ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> numberAfter(std::string_view text, std::string_view words)
{
    const std::size_t start = text.find(words);
    if (start == std::string_view::npos)
        return {};
    text = trimmed(text.substr(start + words.size()));
    std::uint64_t number = 0;
    const bool isNumber = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
    return isNumber ? std::optional(number) : std::nullopt;
}

} // namespace

ResourceUse parseAmdResourceUse(std::string_view assembly, std::string_view kernel)
{
    const std::size_t start = assembly.find(format(".amdhsa_kernel {}\n", kernel));
    const std::size_t entry = assembly.find(format(".symbol:         {}.kd\n", kernel));
    if (start == std::string_view::npos || entry == std::string_view::npos)
        return {};
    const std::string_view notes = assembly.substr(start);
    const std::uint64_t spilled = 4 * numberAfter(assembly.substr(entry), ".vgpr_spill_count:").value_or(0);
    return {numberAfter(assembly.substr(entry), ".vgpr_count:"), numberAfter(notes, "; ScratchSize:"), spilled, spilled,
            numberAfter(notes, "; LDSByteSize:")};
}

ResourceUse parseResourceUse(std::string_view log, std::string_view kernel)
{
    constexpr std::string_view heading = "Compiling entry function";
    const std::size_t start = log.find(format("{} '{}'", heading, kernel));
    if (start == std::string_view::npos)
        return {};
    std::string_view part = log.substr(start + heading.size());
    part = part.substr(0, part.find(heading));
    return {numberBefore(part, " registers"), numberBefore(part, " bytes stack frame"),
            numberBefore(part, " bytes spill stores"), numberBefore(part, " bytes spill loads"),
            numberBefore(part, " bytes smem")};
}

} // namespace kernelpad
