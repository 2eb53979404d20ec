#pragma once

#include "core/base/Work.h"

namespace kernelpad::notation {

struct ProductSizes
{
    std::uint64_t rows = 0;
    std::uint64_t terms = 0;
    std::uint64_t columns = 0;
};

/// Multiplies two matrices that are stored row by row, into `out`, which starts as zeros. Each sum takes its terms in
/// order, so it has the very bits that a plain loop gives.
void multiply(const double *left, const double *right, double *out, ProductSizes sizes, const std::stop_token &stop,
              const Progress &progress);

} // namespace kernelpad::notation
