#include "core/features/check/CheckBudget.h"

namespace kernelpad {
namespace {

/// A few seconds on two cores.
constexpr double sampledInstructions = 50'000'000;

} // namespace

CheckBudget CheckBudget::of(const CheckRequest &request)
{
    const CheckOptions &options = request.check;
    if (options.groups == CheckOptions::everyGroup)
        return {};
    if (options.groups > 0 || options.isSample)
        return {Coverage::Aim::Sample, sampledInstructions, request.limits.run};
    return {.seconds = request.limits.run};
}

} // namespace kernelpad
