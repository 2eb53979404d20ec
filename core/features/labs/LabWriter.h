#pragma once

#include "core/features/labs/Lab.h"

namespace kernelpad {

/// The `lab.toml` of a lab without its wrong answers. Its top holds what all the cases agree on, so nothing is in it
/// that none of them uses.
std::string labText(const Lab &lab);
/// One [[case]], with what it has other than `base`.
std::string caseText(const LabCase &labCase, const Setup &base);

} // namespace kernelpad
