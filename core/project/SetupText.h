#pragma once

#include "core/base/Outcome.h"
#include "core/project/Project.h"

// The TOML of a `.kpad` file.
namespace kernelpad {

constexpr int projectFormat = 1;

struct ParsedSetup
{
    Setup setup;
    std::string source;
    std::vector<Diagnostic> warnings;
};

/// Throws with the line of the first fault. `path` only names the file in messages.
ParsedSetup readSetup(std::string_view text, const std::string &path);

/// With a `previousText`, which must be a project file, the result differs from it only where the setup does.
std::string writeSetup(const Setup &setup, const std::string &source, std::string_view previousText = {});

/// Writes the kernel, the launch, the options and the values that are set, one key on each line and without table
/// headings.
std::string writeSetupInline(const Setup &setup);
/// A string in quotes.
std::string tomlString(std::string_view text);
/// Writes a key, in quotes only if TOML requires them.
std::string tomlKey(std::string_view key);
/// Writes the text as a number if that reads back as the same text, and otherwise as a string.
std::string tomlValue(const std::string &text);

} // namespace kernelpad
