#pragma once

#include "core/model/KernelInfo.h"

// The checks of a call's arguments that host scripts and the installed library share.

namespace kernelpad {

/// Throws, with the signature, unless the kernel takes `count` arguments.
void checkArgumentCount(const KernelInfo &kernel, std::size_t count);
/// "argument 2 of saxpy, global const float* x"
std::string describeArgument(const KernelInfo &kernel, std::size_t index);
/// Throws, as in "argument 2 of saxpy, global const float* x, cannot take a number".
[[noreturn]] void refuseArgument(const KernelInfo &kernel, std::size_t index, std::string_view given);
/// Whether a pointer to `wanted` may be given a buffer of `given`. Vectors and their scalars may stand for each other.
bool canPointTo(const ElementType &wanted, const ElementType &given);

} // namespace kernelpad
