#pragma once

#include "core/base/Work.h"
#include "core/notation/Formula.h"
#include "core/notation/Scope.h"

#include <stop_token>

// Turns expressions into numbers and into the contents of buffers.
namespace kernelpad {

struct FillContext
{
    Scope &scope;
    std::string name; ///< With the seed, this sets the random values.
    std::uint64_t seed = 0;
    std::stop_token stop;
    Progress progress;
};

/// Whether a fill gives this name a meaning of its own.
bool isFillName(std::string_view name);

Number evaluate(std::string_view expression, const FillContext &context);
/// Evaluates an expression that must give a whole number of at least `minimum`, such as a size.
std::uint64_t evaluateCount(std::string_view expression, const FillContext &context, std::uint64_t minimum);

/// Computes every cell. With an empty shape, that is the lanes of one value.
void fill(const Expression &expression, const ElementType &type, const Shape &shape, const FillContext &context,
          std::byte *out);
void fill(const Formula &formula, const ElementType &type, const Shape &shape, const FillContext &context,
          std::byte *out);
/// Writes one listed value to each cell in turn.
void fillFromList(const std::vector<std::string> &items, const ElementType &type, const FillContext &context,
                  std::byte *out);
/// Writes one element, from a value for each lane or from a Formula.
void fillElement(std::string_view text, const ElementType &type, const FillContext &context, std::byte *out);

} // namespace kernelpad
