#pragma once

#include "core/features/labs/Lab.h"

namespace kernelpad {

/// The text of `lab.toml` for a lab, without its wrong answers. The top level holds the settings that all cases share,
/// so it has none that no case uses.
std::string labText(const Lab &lab);
/// The text of one [[case]], with only the settings in which it differs from `base`.
std::string caseText(const LabCase &labCase, const Setup &base);

} // namespace kernelpad
