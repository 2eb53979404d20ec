#pragma once

#include "core/model/DataScale.h"
#include "core/project/Resolver.h"

namespace kernelpad {

/// The default tolerance for an expectation that is a `sum()`, by the sizes of its terms. Null for any other, and for
/// a buffer with so many values that they tell their own scale.
std::shared_ptr<const DataScale> scaleOfSumFormula(const PlannedArgument &argument, const std::string &expectation,
                                                   Resolver &resolver);

} // namespace kernelpad
