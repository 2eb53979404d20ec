#include "core/features/compiled/Listing.h"

#include "core/base/Text.h"
#include "core/features/compiled/InstructionKinds.h"

#include <array>
#include <charconv>
#include <set>

namespace kernelpad {
namespace {

std::uint32_t leadingNumber(std::string_view text)
{
    text = trimmed(text);
    std::uint32_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::string_view textAfter(std::string_view text, std::string_view mark)
{
    const std::size_t at = text.find(mark);
    return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

/// Any other file is a header of the compiler's.
bool isOwnFile(std::string_view name)
{
    return !name.ends_with(".h") && !name.ends_with(".hpp") && !name.ends_with(".cuh") && !name.ends_with(".clh")
           && !contains(name, "/include/");
}

/// From objdump's listing: the kernel and what it calls. PoCL's two entry points are copies of it without its lines.
Listing processorListing(std::string_view text)
{
    Listing listing;
    bool isKept = false;
    std::uint32_t source = 0;
    for (const std::string_view line : splitLines(text)) {
        if (line.ends_with(">:")) {
            const std::string_view name = line.substr(line.find('<'), line.size() - line.find('<') - 2);
            const bool isOnlyCopy =
                name.ends_with("_workgroup") && !contains(text, format("{}>:", name.substr(0, name.rfind('_'))));
            isKept = isOnlyCopy || contains(text, format("{}_workgroup>:", name))
                     || contains(text, format("{}>\n", name)) || contains(text, format("{}@plt>\n", name));
            source = 0;
            if (isKept)
                listing.push_back({format("{}:", name.substr(1))});
        } else if (isKept && contains(line, ":\t")) {
            std::string_view instruction = textAfter(line, ":\t");
            instruction = instruction.substr(0, instruction.find(contains(instruction, "+0x") ? " <" : "  # "));
            CodeLine &added = listing.emplace_back(
                classified(trimmed(instruction.substr(0, instruction.find('#'))), CodeLanguage::Processor));
            added.text = format("{:>5}:{}", trimmed(line.substr(0, line.find(':'))), added.text.substr(3));
            added.line = source;
        } else if (const std::size_t colon = line.rfind(':');
                   colon != std::string_view::npos && !line.ends_with(':') && isOwnFile(line.substr(0, colon))) {
            source = leadingNumber(line.substr(colon + 1));
        }
    }
    return listing;
}

Listing sassListing(std::string_view text, std::string_view symbol)
{
    Listing listing;
    bool isKept = false;
    bool hasFreshSource = false;
    std::uint32_t source = 0;
    for (std::string_view line : splitLines(text)) {
        line = trimmed(line);
        if (line.starts_with(".section") && !line.starts_with(".sectioninfo")) {
            isKept = contains(line, format(".text.{},", symbol));
        } else if (line.starts_with("//## File")) { // The innermost function comes first.
            const std::string_view file = textAfter(line, "\"");
            if (isOwnFile(file.substr(0, file.find('"'))) && !std::exchange(hasFreshSource, true))
                source = leadingNumber(textAfter(file, "\", line"));
        } else if (isKept && line.starts_with("/*")) {
            const std::string_view instruction = textAfter(line, "*/");
            listing.push_back(classified(trimmed(instruction.substr(0, instruction.rfind(';'))), CodeLanguage::Sass));
            listing.back().line = source;
            hasFreshSource = false;
        } else if (isKept && line.ends_with(':') && !line.starts_with(".text")) {
            listing.push_back({std::string(line)});
        }
    }
    while (!listing.empty() && (listing.back().kind == InstructionKind::Label || trimmed(listing.back().text) == "NOP"))
        listing.pop_back();
    return listing;
}

/// PTX and AMD's assembly, which both mark lines with `.loc`.
class AssemblyReader
{
public:
    AssemblyReader(std::string_view text, CodeLanguage language, std::string_view symbol)
        : m_text(text)
        , m_language(language)
        , m_symbol(symbol)
    {
        for (const std::string_view line : splitLines(text)) {
            if (trimmed(line).starts_with(".file") && isOwnFile(line.substr(0, line.rfind('"'))))
                m_ownFiles.insert(leadingNumber(textAfter(line, ".file")));
        }
    }

    Listing read()
    {
        const bool isPtx = m_language == CodeLanguage::Ptx;
        Listing listing;
        bool isKept = false;
        for (std::string_view line : splitLines(m_text)) {
            const bool ends =
                isPtx ? line.starts_with(".section") || contains(line, ".debug_") : line.starts_with(".Lfunc_end");
            line = trimmed(line.substr(0, line.find(isPtx ? "//" : ";")));
            if (isPtx ? contains(line, ".entry ") : line == format("{}:", m_symbol)) {
                isKept = !isPtx || contains(line, format(".entry {}(", m_symbol));
                if (isKept)
                    listing.push_back({format("{}:", m_symbol)});
            } else if (ends || contains(line, ".func")) {
                isKept = false;
            } else if (line.starts_with(".loc\t") || line.starts_with(".loc ")) {
                followSource(line);
            } else if (isKept && line.ends_with(':') && contains(line, "BB")) {
                listing.push_back({std::string(line)});
            } else if (isKept && !line.empty() && (isNameStart(line[0]) || line[0] == '@') && !line.ends_with(':')) {
                listing.push_back(classified(line, m_language));
                listing.back().line = m_source;
            }
        }
        return listing;
    }

private:
    void followSource(std::string_view directive)
    {
        for (const std::string_view mark : {".loc", "inlined_at"}) {
            const std::string_view place = trimmed(textAfter(directive, mark));
            if (!place.empty() && m_ownFiles.contains(leadingNumber(place))) {
                m_source = leadingNumber(textAfter(place, " "));
                return;
            }
        }
    }

    std::string_view m_text;
    CodeLanguage m_language;
    std::string_view m_symbol;
    std::set<std::uint32_t> m_ownFiles;
    std::uint32_t m_source = 0;
};

} // namespace

std::string_view nameOf(InstructionKind kind)
{
    constexpr std::array names{"float",        "function", "tensor",  "integer", "memory",
                               "local-memory", "barrier",  "control", "label"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view titleOf(InstructionKind kind)
{
    const std::array titles{i18n("floating point"), i18n("costly"),  i18n("tensor"),  i18n("integer"), i18n("memory"),
                            i18n("local memory"),   i18n("barrier"), i18n("control"), i18n("label")};
    return titles.at(static_cast<std::size_t>(kind));
}

Listing listingOf(std::string_view text, CodeLanguage language, std::string_view symbol)
{
    return language == CodeLanguage::Processor ? processorListing(text)
           : language == CodeLanguage::Sass    ? sassListing(text, symbol)
                                               : AssemblyReader(text, language, symbol).read();
}

std::map<InstructionKind, std::uint64_t> mixOf(const Listing &listing)
{
    std::map<InstructionKind, std::uint64_t> mix;
    for (const CodeLine &line : listing)
        ++mix[line.kind];
    mix.erase(InstructionKind::Label);
    return mix;
}

} // namespace kernelpad
