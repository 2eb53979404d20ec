#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Sets `shift`, `width`, `isPiece` and `meaningful` for the sites of one function.
void findVectorAccesses(std::span<Site> sites);

} // namespace kernelpad::tracer
