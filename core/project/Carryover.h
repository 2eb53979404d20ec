#pragma once

#include "core/data/KernelInfo.h"
#include "core/project/Project.h"

namespace kernelpad {

/// The setup for when editing the source has turned the kernel `before` into `after`.
///
/// The user's values stay, by name, unless the argument has changed between a value, a buffer and local memory. What is
/// still as in `example`, the gallery project that was opened, goes once it no longer suits the kernel, so that a
/// kernel pasted over an example runs with its own defaults.
Setup carriedOver(Setup setup, const Setup &example, const KernelInfo &before, const KernelInfo &after);

} // namespace kernelpad
