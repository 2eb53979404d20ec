#pragma once

#include "core/base/Outcome.h"
#include "core/languages/Expansion.h"

namespace kernelpad {

/// Runs a real preprocessor, with a device's macros, over a text of directives that includes no file, and returns its
/// messages.
using Preprocessor = std::function<std::vector<Diagnostic>(const ProgramSource &)>;

/// As expand(), but asks `preprocessor` about the includes that the text alone does not decide. Those are an include
/// whose name a macro computes, and a file that includes itself. Most sources have neither.
Expansion expand(std::string_view source, const std::filesystem::path &path, const BuildOptions &options,
                 const Preprocessor &preprocessor);

/// Whether the program has an include that the text alone does not decide, so that a build may read headers that are
/// not in this text.
bool leavesIncludesOpen(const ProgramSource &program);

} // namespace kernelpad
