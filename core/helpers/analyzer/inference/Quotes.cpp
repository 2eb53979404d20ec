#include "core/helpers/analyzer/inference/Quotes.h"

#include "core/base/Text.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

/// Goes from `at` in the direction `step` until one of `stops`, or a bracket that opens on the other side.
std::ptrdiff_t edgeOf(std::string_view line, std::ptrdiff_t at, int step, std::string_view stops)
{
    for (int depth = 0; at >= 0 && at < std::ssize(line); at += step) {
        const char letter = line[at];
        depth += step * (int(letter == '(' || letter == '[') - int(letter == ')' || letter == ']'));
        if (depth < 0 || (depth == 0 && stops.find(letter) != std::string_view::npos))
            break;
    }
    return at;
}

} // namespace

Quotes::Quotes(const KernelModel &model, std::string_view source)
    : m_model(model)
    , m_lines(splitLines(source))
{}

std::string Quotes::testAt(Place place) const
{
    const std::string_view line = lineAt(place.line);
    const std::ptrdiff_t at = std::min<std::ptrdiff_t>(place.column, std::ssize(line));
    const std::ptrdiff_t first = edgeOf(line, at - 2, -1, ";,?:&|={") + 1;
    return shortened(trimmed(line.substr(std::max<std::ptrdiff_t>(0, first), edgeOf(line, at, 1, ";,?:&|{") - first)));
}

/// The element nearest to the column, which may be that of an assignment or of a call around it.
std::string Quotes::elementAt(Place place, const std::string &name) const
{
    const std::string_view line = lineAt(place.line);
    std::pair<std::ptrdiff_t, std::string> best{PTRDIFF_MAX, name.empty() ? i18n("an array") : name};
    for (std::size_t at = line.find(name + "["); at != std::string_view::npos && !name.empty();
         at = line.find(name + "[", at + 1)) {
        auto end = static_cast<std::ptrdiff_t>(at + name.size());
        while (end < std::ssize(line) && line[end] == '[')
            end = edgeOf(line, end + 1, 1, "") + 1;
        const std::ptrdiff_t column = place.column - 1;
        const std::ptrdiff_t distance = std::max<std::ptrdiff_t>({0, 2 * (std::ptrdiff_t(at) - column), column - end});
        if ((at == 0 || !isNamePart(line[at - 1])) && distance < best.first)
            best = {distance, shortened(line.substr(at, end - at))};
    }
    return best.second;
}

std::string Quotes::objectAt(Register site) const
{
    const Instruction &step = m_model.code[site];
    if (step.op == Op::ReadPixel || step.op == Op::WritePixel)
        return m_model.code.objects[step.constant].name;
    const std::vector<std::uint32_t> &objects = m_model.flow.objectsAt(step.op == Op::CheckIndex ? step.b : step.a);
    return objects.empty() ? "" : m_model.code.objects[objects[0]].name;
}

bool Quotes::sizesLocalArray(const std::string &define) const
{
    return std::ranges::any_of(m_lines, [&](std::string_view line) {
        return contains(line, "local ") && contains(line, format("[{}]", define));
    });
}

Remark Quotes::remarkOn(const Evidence &evidence, const std::string &rest, const std::string &otherwise) const
{
    if (evidence.kind == Evidence::Kind::None || evidence.place.line == 0)
        return {0, otherwise};
    if (evidence.kind == Evidence::Kind::Test)
        return {evidence.place.line, i18n("tests {}{}", testAt(evidence.place), rest)};
    const Instruction &step = m_model.code[evidence.site];
    const char *verb = step.op == Op::Load || step.op == Op::ReadPixel     ? i18n("reads")
                       : step.op == Op::Store || step.op == Op::WritePixel ? i18n("writes")
                       : step.op == Op::Atomic                             ? i18n("updates")
                                                                           : i18n("uses");
    return {evidence.place.line,
            format("{} {}{}", verb,
                   step.op == Op::Copy ? i18n("a copy") : elementAt(evidence.place, objectAt(evidence.site)), rest)};
}

} // namespace kernelpad::inference
