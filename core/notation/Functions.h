#pragma once

#include "core/notation/Column.h"

// The functions and constants of expressions, other than sum() and the random ones.
namespace kernelpad::notation {

/// Throws if the function is unknown, or takes other arguments.
AnyColumn call(const std::string &name, std::vector<AnyColumn> arguments);
void requireArguments(std::string_view function, std::size_t given, std::size_t wanted);
std::optional<Number> builtInConstant(std::string_view name);

} // namespace kernelpad::notation
