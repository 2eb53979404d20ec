#pragma once

#include "core/features/capture/Capture.h"

namespace kernelpad {

/// Turns one saved launch into a project in the new folder `folder`, and returns its project file. The launch's data
/// files are moved there. Throws, and leaves no folder, if the project could not be run.
std::filesystem::path writeCapturedProject(const std::filesystem::path &launch, const std::filesystem::path &folder,
                                           const std::string &description, const JobScope<CaptureRequest> &context);

} // namespace kernelpad
