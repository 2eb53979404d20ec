#pragma once

#include "core/base/Text.h"

#include <toml++/toml.h>

#include <algorithm>

// What the reader and the writer of project files share.
namespace kernelpad {

constexpr std::string_view knownKeys =
    "format title description source kernel global local offset options include seed defines params args expect";
constexpr std::string_view knownArgumentKeys = "value edits format feed range view";
constexpr std::string_view knownExpectationKeys = "value rtol atol ulp";

struct TomlEntry
{
    std::string key;
    const toml::node *node;
};

/// toml++ sorts keys by name.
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

/// Keeps its point, so that it is still a float in TOML and in an expression.
inline std::string realText(double value)
{
    const std::string text = format("{}", value);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

} // namespace kernelpad
