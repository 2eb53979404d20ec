#pragma once

#include "core/features/labs/Lab.h"
#include "core/project/OutputGuard.h"

namespace kernelpad {

/// Protects the files of a lab, and the student's project and progress.
OutputGuard guardOf(const Lab &lab, const Project &work);
/// Protects the files of a lab, and the student's work in the folder or submitted file at `path`.
OutputGuard guardOf(const Lab &lab, const Submission &work, const std::filesystem::path &path);

} // namespace kernelpad
