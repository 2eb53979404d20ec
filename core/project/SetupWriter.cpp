#include "core/notation/Expression.h"
#include "core/project/SetupText.h"
#include "core/project/Toml.h"

#include <charconv>
#include <sstream>

// toml++ would sort the keys and drop the comments, so it only spells single values here.
namespace kernelpad {
namespace {

std::string spell(const toml::node &node);

std::string quote(std::string_view text)
{
    return spell(toml::value<std::string>(std::string(text)));
}

std::string pair(std::string_view key, std::string_view value)
{
    const bool bare = !key.empty() && std::ranges::all_of(key, [](char c) { return isNamePart(c) || c == '-'; });
    return format("{} = {}", bare ? std::string(key) : quote(key), value);
}

std::string braced(const std::vector<std::string> &pairs)
{
    return "{ " + join(pairs, ", ") + " }";
}

/// The keys of `table` that are not among the `known` ones.
std::vector<std::string> otherPairs(const toml::table *table, std::string_view known)
{
    std::vector<std::string> pairs;
    for (const auto &[key, node] : table ? inFileOrder(*table) : std::vector<TomlEntry>()) {
        if (!isOneOf(key, known))
            pairs.push_back(pair(key, spell(*node)));
    }
    return pairs;
}

std::string spell(const toml::node &node)
{
    if (node.is_table())
        return braced(otherPairs(node.as_table(), ""));
    if (node.is_floating_point())
        return realText(node.as_floating_point()->get());
    if (node.is_array()) {
        std::vector<std::string> items;
        for (const toml::node &item : *node.as_array())
            items.push_back(spell(item));
        return "[" + join(items, ", ") + "]";
    }
    std::ostringstream out;
    out << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
    return out.str();
}

/// A bare number where that reads back as the same text, and otherwise a string.
std::string spellValue(const std::string &text)
{
    std::int64_t integer = 0;
    double real = 0;
    std::from_chars(text.data(), text.data() + text.size(), integer);
    std::from_chars(text.data(), text.data() + text.size(), real);
    return std::to_string(integer) == text || (realText(real) == text && (real == 0 || std::isnormal(real)))
               ? text
               : quote(text);
}

std::string spellList(std::vector<std::string> items, std::string (*spellItem)(const std::string &))
{
    std::ranges::transform(items, items.begin(), spellItem);
    return items.empty() ? "" : "[" + join(items, ", ") + "]";
}

std::string spellEitherForm(const std::string &value, std::vector<std::string> pairs,
                            const std::vector<std::string> &others)
{
    pairs.insert(pairs.end(), others.begin(), others.end());
    pairs.insert(pairs.begin(), pair("value", spellValue(value)));
    return pairs.size() == 1 ? spellValue(value) : braced(pairs);
}

std::string spellEntry(const std::string &value, const toml::table *)
{
    return spellValue(value);
}

std::string spellEntry(const ArgumentValue &argument, const toml::table *previous)
{
    std::vector<std::string> edits;
    edits.reserve(argument.edits.size());
    for (const auto &[target, value] : argument.edits)
        edits.push_back(pair(target.text(), quote(value)));
    std::vector<std::string> pairs;
    if (!edits.empty())
        pairs.push_back(pair("edits", braced(edits)));
    for (const auto &[key, setting] : {std::pair{"format", &argument.format},
                                       {"feed", &argument.feed},
                                       {"range", &argument.range},
                                       {"view", &argument.view},
                                       {"access", &argument.access},
                                       {"memory", &argument.memory}}) {
        const toml::node *old = previous ? previous->get(key) : nullptr;
        if (!setting->empty() || (old && !old->is_string()))
            pairs.push_back(pair(key, setting->empty() ? spell(*old) : quote(*setting)));
    }
    return spellEitherForm(argument.value, pairs, otherPairs(previous, knownArgumentKeys));
}

std::string spellEntry(const Expectation &expectation, const toml::table *previous)
{
    const Tolerance &tolerance = expectation.tolerance;
    std::vector<std::string> pairs;
    for (const auto &[key, bound] :
         {std::pair{"rtol", tolerance.relative}, {"atol", tolerance.absolute}, {"ulp", tolerance.ulps}}) {
        if (bound)
            pairs.push_back(pair(key, format("{}", *bound)));
    }
    return spellEitherForm(expectation.value, pairs, otherPairs(previous, knownExpectationKeys));
}

class Writer
{
public:
    explicit Writer(std::string_view previousText)
        : m_previous(toml::parse(previousText))
        , m_lines(split(previousText, '\n'))
    {
        // A comment's sign is one outside quotes. A string of several lines can at worst add a harmless comment.
        for (std::size_t number = 1; const std::string_view line : m_lines) {
            char quoteMark = 0;
            for (std::size_t at = 0; at < line.size() && !m_comments.contains(number); ++at) {
                if (quoteMark == '"' && line[at] == '\\')
                    ++at;
                else if (quoteMark ? line[at] == quoteMark : line[at] == '"' || line[at] == '\'')
                    quoteMark = quoteMark ? '\0' : line[at];
                else if (!quoteMark && line[at] == '#')
                    m_comments[number] = trimmed(line.substr(at));
            }
            ++number;
        }
    }

    std::string run(const Setup &setup, const std::string &source)
    {
        const auto text = [](const std::string &value) { return value.empty() ? value : quote(value); };
        key("format", std::to_string(projectFormat));
        key("title", text(setup.title));
        key("description", text(setup.description));
        key("source", text(source));
        key("host", text(setup.host));
        key("kernel", text(setup.kernel));
        key("global", spellList(splitList(setup.launch.global), spellValue));
        key("local", spellList(splitList(setup.launch.local), spellValue));
        key("offset", spellList(splitList(setup.launch.offset), spellValue));
        key("options", text(setup.options));
        key("include", spellList(setup.includeFolders, [](const std::string &folder) { return quote(folder); }));
        key("seed", setup.seed ? std::to_string(setup.seed) : "");
        const std::map<std::string, NamedList<std::string>> studies{{"bench", spelled("bench", setup.bench, benchKeys)},
                                                                    {"tune", spelled("tune", setup.tune, tuneKeys)},
                                                                    {"sweep", spelled("sweep", setup.sweep, true)}};
        for (const auto &[name, node] : inFileOrder(m_previous)) {
            const bool isSection = studies.contains(name) && (node->is_table() || !studies.at(name).empty());
            // The table that was not read stays. The one that was is now the arguments, under either name.
            const bool isKnown = name == "args"      ? !m_previous.contains("host") || !setup.hasScript()
                                 : name == "buffers" ? m_previous.contains("host") || setup.hasScript()
                                                     : isOneOf(name, knownKeys);
            if (!isKnown && !isSection)
                key(name, spell(*node));
        }
        section("defines", setup.defines);
        section("params", setup.parameters);
        section(setup.hasScript() ? "buffers" : "args", setup.arguments);
        section("expect", setup.expectations);
        for (const std::string &name : splitWords(studyTables))
            spelledSection(name, studies.at(name));
        for (const auto &[number, comment] : m_comments)
            m_text += format("{}\n", comment);
        return m_text;
    }

private:
    /// Writes a line with the comments that stood above and behind `previous`.
    void line(const std::string &text, const toml::node *previous)
    {
        const std::size_t number = previous ? previous->source().begin.line : 0;
        std::size_t first = number;
        while (first > 1 && (trimmed(m_lines[first - 2]).empty() || trimmed(m_lines[first - 2]).starts_with('#')))
            --first;
        for (; first < number; ++first) {
            if (const auto comment = m_comments.extract(first))
                m_text += format("{}\n", comment.mapped());
        }
        const auto comment = m_comments.extract(number);
        m_text += comment ? format("{} {}\n", text, comment.mapped()) : text + "\n";
    }

    void key(std::string_view name, const std::string &value)
    {
        if (!value.empty())
            line(pair(name, value), m_previous.get(name));
    }

    /// With the previous entries that were not understood. If `isOpen`, any name is a known one.
    NamedList<std::string> spelled(std::string_view name, const NamedList<std::string> &texts, bool isOpen) const
    {
        NamedList<std::string> entries;
        for (const auto &[entryName, text] : texts) {
            if (isOpen || !text.empty())
                entries[entryName] = spellValue(text);
        }
        const toml::table *previous = m_previous[name].as_table();
        for (const auto &[entryName, node] : previous ? inFileOrder(*previous) : std::vector<TomlEntry>()) {
            const bool wasRead = plainOrListText(*node) && (isOpen || texts.find(entryName));
            if (!wasRead && !entries.find(entryName))
                entries[entryName] = spell(*node);
        }
        return entries;
    }

    template<typename Text, std::size_t Count>
    NamedList<std::string> spelled(std::string_view name, const Text &text,
                                   const std::array<TextKey<Text>, Count> &keys) const
    {
        NamedList<std::string> texts;
        for (const auto &[entryName, member] : keys)
            texts[entryName] = text.*member;
        return spelled(name, texts, false);
    }

    void spelledSection(std::string_view name, const NamedList<std::string> &entries)
    {
        if (entries.empty())
            return;
        m_text += '\n';
        line(format("[{}]", name), m_previous.get(name));
        for (const auto &[entryName, value] : entries)
            line(pair(entryName, value), m_previous[name][entryName].node());
    }

    template<typename T>
    void section(std::string_view name, const NamedList<T> &entries)
    {
        NamedList<std::string> spellings;
        for (const auto &[entryName, value] : entries)
            spellings[entryName] = spellEntry(value, m_previous[name][entryName].as_table());
        spelledSection(name, spellings);
    }

    toml::table m_previous;
    std::vector<std::string_view> m_lines;
    std::map<std::size_t, std::string_view> m_comments; ///< By line; those not written yet.
    std::string m_text;
};

} // namespace

std::string writeSetup(const Setup &setup, const std::string &source, std::string_view previousText)
{
    return Writer(previousText).run(setup, source);
}

std::string writeSetupInline(const Setup &setup, bool hasScript)
{
    const auto table = [](const auto &entries) {
        std::vector<std::string> pairs;
        pairs.reserve(entries.size());
        for (const auto &[name, value] : entries)
            pairs.push_back(pair(name, spellEntry(value, nullptr)));
        return pairs.empty() ? "" : braced(pairs);
    };
    std::string text;
    for (const auto &[key, value] : std::initializer_list<std::pair<const char *, std::string>>{
             {"kernel", setup.kernel.empty() ? "" : quote(setup.kernel)},
             {"global", spellList(splitList(setup.launch.global), spellValue)},
             {"local", spellList(splitList(setup.launch.local), spellValue)},
             {"offset", spellList(splitList(setup.launch.offset), spellValue)},
             {"options", setup.options.empty() ? "" : quote(setup.options)},
             {"defines", table(setup.defines)},
             {"params", table(setup.parameters)},
             {hasScript ? "buffers" : "args", table(setup.arguments)},
             {"expect", table(setup.expectations)}})
        text += value.empty() ? "" : pair(key, value) + "\n";
    return text;
}

std::string tomlString(std::string_view text)
{
    return quote(text);
}

std::string tomlValue(const std::string &text)
{
    return spellValue(text);
}

} // namespace kernelpad
