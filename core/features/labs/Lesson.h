#pragma once

#include "core/features/labs/Lab.h"

namespace kernelpad {

/// Rewords a text that was written for OpenCL C. Of each "{{for OpenCL||for CUDA}}", it keeps one side as it stands.
std::string lessonIn(const Language &language, std::string_view text);
/// Writes the instructions and their pictures in the lab's language, over any that are there.
void writeLesson(const Lab &lab, const std::filesystem::path &folder);
/// Throws unless the picture's path stays in the lab's folder.
void requireOwnPicture(const Lab &lab, const std::filesystem::path &picture);

} // namespace kernelpad
