#pragma once

#include "core/helpers/analyzer/ParsedSource.h"

namespace kernelpad {

/// The classic mistakes in a source, the gravest first.
std::vector<CodeHint> hintsFor(const ParsedSource &source, const protocol::AskAboutCode &request);

} // namespace kernelpad
