#pragma once

#include "core/helpers/analyzer/ParsedSource.h"

namespace kernelpad {

/// The functions, types, constants and macros at the top level, in the order of the source.
std::vector<CodeSymbol> outlineOf(const ParsedSource &source);
/// The symbol that is named at the place, if there is one. It has no place if it is not the source's own.
std::vector<CodeSymbol> describeAt(const ParsedSource &source, const CodePlace &place);
/// The symbols that could start at the question's place. Clang leaves out the built-in functions.
std::vector<CodeSymbol> completionsFor(protocol::AskAboutCode request);

} // namespace kernelpad
