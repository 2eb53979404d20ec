#pragma once

#include "core/model/DataScale.h"
#include "core/project/Resolver.h"

namespace kernelpad {

/// The default tolerance for an expectation that is a `sum()`, judged by the sizes of its terms. Null for any other
/// expectation, and for a buffer with enough values to show their own scale.
std::shared_ptr<const DataScale> scaleOfSumFormula(const PlannedArgument &argument, const std::string &expectation,
                                                   Resolver &resolver);

} // namespace kernelpad
