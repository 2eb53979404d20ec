#pragma once

#include "core/base/Text.h"
#include "core/project/Project.h"
#include "core/project/SetupText.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>

// What the reader and the writer of project files share.
namespace kernelpad {

constexpr std::string_view knownKeys = "format title description source host kernel global local offset grid block "
                                       "shared options include seed defines params args expect";
constexpr std::string_view knownArgumentKeys = "value edits format feed range view access memory";
constexpr std::string_view knownExpectationKeys = "value rtol atol ulp";

/// Older releases allowed anything under these names, so keys that do not fit these tables are kept.
constexpr std::string_view studyTables = "bench tune sweep";

template<typename Text>
using TextKey = std::pair<const char *, std::string Text::*>;

constexpr std::array<TextKey<BenchText>, 10> benchKeys{{{"bytes", &BenchText::bytes},
                                                        {"flops", &BenchText::flops},
                                                        {"cache", &BenchText::cache},
                                                        {"seconds", &BenchText::seconds},
                                                        {"precision", &BenchText::precision},
                                                        {"vary", &BenchText::vary},
                                                        {"against", &BenchText::against},
                                                        {"rtol", &BenchText::rtol},
                                                        {"atol", &BenchText::atol},
                                                        {"ulp", &BenchText::ulp}}};
constexpr std::array<TextKey<TuneText>, 2> tuneKeys{
    {{"constraints", &TuneText::constraints}, {"budget", &TuneText::budget}}};

struct TomlEntry
{
    std::string key;
    const toml::node *node;
};

/// The table's entries in the order of the file. toml++ itself sorts keys by name.
inline std::vector<TomlEntry> inFileOrder(const toml::table &table)
{
    std::vector<TomlEntry> entries;
    for (const auto &[key, node] : table)
        entries.push_back({std::string(key.str()), &node});
    std::ranges::stable_sort(entries, [](const TomlEntry &a, const TomlEntry &b) {
        return a.node->source().begin < b.node->source().begin;
    });
    return entries;
}

/// Writes a real with a decimal point, so that it is still a float in TOML and in an expression.
inline std::string realText(double value)
{
    const std::string text = format("{}", value);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

/// The text of a number or a string.
inline std::optional<std::string> plainText(const toml::node &node)
{
    if (const auto *string = node.as_string())
        return string->get();
    if (const auto *integer = node.as_integer())
        return std::to_string(integer->get());
    if (const auto *real = node.as_floating_point())
        return realText(real->get());
    return {};
}

/// Like plainText(), but also accepts an array, whose items it joins with commas.
inline std::optional<std::string> plainOrListText(const toml::node &node)
{
    if (!node.is_array())
        return plainText(node);
    std::vector<std::string> items;
    for (const toml::node &item : *node.as_array()) {
        const auto text = plainText(item);
        if (!text)
            return {};
        items.push_back(*text);
    }
    return join(items, ", ");
}

/// Throws, with the file and the line.
[[noreturn]] void failAt(const std::string &path, const toml::source_region &where, const std::string &message);
/// Reads a setup from any table. A key that is not in `known` gets a warning, and the key `source` is not required.
ParsedSetup readSetupTable(const toml::table &table, const std::string &path, std::string_view known, bool hasScript);

} // namespace kernelpad
