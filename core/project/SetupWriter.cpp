#include "core/notation/Expression.h"
#include "core/project/SetupEntries.h"
#include "core/project/SetupText.h"
#include "core/project/Toml.h"

#include <charconv>
#include <sstream>

// toml++ would sort the keys, so it only spells single strings here.
namespace kernelpad {
namespace {

using Entries = std::vector<SetupEntry>;
using Kind = SetupEntry::Kind;

std::string pairOf(const SetupEntry &entry)
{
    return format("{} = {}", tomlKey(entry.key), entry.spelling);
}

std::string braced(const Entries &entries)
{
    std::vector<std::string> pairs;
    std::ranges::transform(entries, std::back_inserter(pairs), pairOf);
    return pairs.empty() ? "" : "{ " + join(pairs, ", ") + " }";
}

/// Like all below, it has no spelling if there is nothing to write.
SetupEntry textEntry(const char *key, const std::string &text)
{
    return {key, text.empty() ? "" : tomlString(text)};
}

SetupEntry listEntry(const char *key, const std::vector<std::string> &spellings)
{
    SetupEntry entry{key, spellings.empty() ? "" : "[" + join(spellings, ", ") + "]", Kind::List};
    for (const std::string &spelling : spellings)
        entry.parts.push_back({"", spelling});
    return entry;
}

SetupEntry sizesEntry(const char *key, const std::string &text)
{
    std::vector<std::string> sizes{text}; // While a bracket is still open, it is kept in one piece.
    attempt([&] { sizes = splitList(text); });
    std::ranges::transform(sizes, sizes.begin(), tomlValue);
    return listEntry(key, sizes);
}

Entries withoutUnset(Entries entries)
{
    std::erase_if(entries,
                  [](const SetupEntry &entry) { return entry.spelling.empty() && entry.kind != Kind::Section; });
    return entries;
}

SetupEntry eitherForm(const std::string &name, const std::string &value, Entries parts)
{
    parts = withoutUnset(std::move(parts));
    parts.insert(parts.begin(), SetupEntry{"value", tomlValue(value)});
    return {name, parts.size() == 1 ? parts[0].spelling : braced(parts), Kind::Value, std::move(parts)};
}

SetupEntry entryOf(const std::string &name, const std::string &value)
{
    return {name, tomlValue(value)};
}

SetupEntry entryOf(const std::string &name, const ArgumentValue &argument)
{
    Entries edits;
    edits.reserve(argument.edits.size());
    for (const auto &[target, value] : argument.edits)
        edits.push_back({target.text(), tomlString(value)});
    return eitherForm(name, argument.value,
                      {{"edits", braced(edits), Kind::Edits, std::move(edits)},
                       textEntry("format", argument.format),
                       textEntry("feed", argument.feed),
                       textEntry("range", argument.range),
                       textEntry("view", argument.view),
                       textEntry("access", argument.access),
                       textEntry("memory", argument.memory)});
}

SetupEntry entryOf(const std::string &name, const Expectation &expectation)
{
    const auto bound = [](const char *key, const std::optional<double> &value) {
        return SetupEntry{key, value ? format("{}", *value) : ""};
    };
    const Tolerance &tolerance = expectation.tolerance;
    return eitherForm(
        name, expectation.value,
        {bound("rtol", tolerance.relative), bound("atol", tolerance.absolute), bound("ulp", tolerance.ulps)});
}

template<typename T>
SetupEntry section(const char *key, const NamedList<T> &values)
{
    SetupEntry entry{key, "", Kind::Section};
    for (const auto &[name, value] : values)
        entry.parts.push_back(entryOf(name, value));
    return entry;
}

template<typename Text, std::size_t Count>
SetupEntry section(const char *key, const Text &text, const std::array<TextKey<Text>, Count> &keys)
{
    NamedList<std::string> values;
    for (const auto &[name, member] : keys) {
        if (!(text.*member).empty())
            values[name] = text.*member;
    }
    return section(key, values);
}

} // namespace

Entries entriesOf(const Setup &setup, const std::string &source, bool saysBlock)
{
    std::vector<std::string> folders;
    std::ranges::transform(setup.includeFolders, std::back_inserter(folders), tomlString);
    return withoutUnset({{"format", std::to_string(projectFormat)},
                         textEntry("title", setup.title),
                         textEntry("description", setup.description),
                         textEntry("source", source),
                         textEntry("host", setup.script() ? setup.script()->file : ""),
                         textEntry("kernel", setup.kernel),
                         sizesEntry("global", setup.launch().global),
                         sizesEntry("grid", setup.launch().grid),
                         sizesEntry(saysBlock ? "block" : "local", setup.launch().local),
                         {"shared", setup.launch().shared.empty() ? "" : tomlValue(setup.launch().shared)},
                         sizesEntry("offset", setup.launch().offset),
                         textEntry("options", setup.options),
                         listEntry("include", folders),
                         {"seed", setup.seed ? std::to_string(setup.seed) : ""},
                         section("defines", setup.defines),
                         section("params", setup.parameters),
                         section(setup.argumentsKey(), setup.arguments),
                         section("expect", setup.expectations),
                         section("bench", setup.bench, benchKeys),
                         section("tune", setup.tune, tuneKeys),
                         section("sweep", setup.sweep)});
}

std::string writeSetup(const Setup &setup, const std::string &source, std::string_view previousText)
{
    if (!previousText.empty())
        return updatedSetupText(previousText, setup, source);
    std::string text;
    for (const SetupEntry &entry : entriesOf(setup, source, languageOf(source, "").launchesGrids())) {
        if (entry.kind != Kind::Section) {
            text += pairOf(entry) + "\n";
        } else if (!entry.parts.empty()) {
            text += format("\n[{}]\n", entry.key);
            for (const SetupEntry &part : entry.parts)
                text += pairOf(part) + "\n";
        }
    }
    return text;
}

std::string writeSetupInline(const Setup &setup)
{
    std::string text;
    for (SetupEntry &entry : entriesOf(setup, "", !setup.launch().grid.empty())) {
        if (entry.kind == Kind::Section)
            entry.spelling = braced(entry.parts);
        if (isOneOf(entry.key,
                    "kernel global grid local block shared offset options defines params args buffers expect")
            && !entry.spelling.empty())
            text += pairOf(entry) + "\n";
    }
    return text;
}

std::string tomlString(std::string_view text)
{
    const toml::value<std::string> value{std::string(text)};
    std::ostringstream out;
    out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string tomlKey(std::string_view key)
{
    const bool isBare = !key.empty() && std::ranges::all_of(key, [](char c) { return isNamePart(c) || c == '-'; });
    return isBare ? std::string(key) : tomlString(key);
}

std::string tomlValue(const std::string &text)
{
    std::int64_t integer = 0;
    double real = 0;
    std::from_chars(text.data(), text.data() + text.size(), integer);
    std::from_chars(text.data(), text.data() + text.size(), real);
    return std::to_string(integer) == text || (realText(real) == text && (real == 0 || std::isnormal(real)))
               ? text
               : tomlString(text);
}

} // namespace kernelpad
