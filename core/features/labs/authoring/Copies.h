#pragma once

#include "core/features/labs/Lab.h"

// Copies of a whole lab, with its solution and its hidden cases.
namespace kernelpad {

/// Copies the lab with a new secret, from which its varying values and the inputs at grading are drawn. `folder` must
/// be new or empty.
void writeVariant(const Lab &lab, const std::filesystem::path &folder);
/// Writes the zip archive that Gradescope builds an autograder from. `program` is Kernelpad's own archive, or empty if
/// the autograder's image has Kernelpad already.
void writeAutograder(const Lab &lab, const std::filesystem::path &program, const std::filesystem::path &path,
                     const std::stop_token &stop = {});
/// Throws if this is a lab of the course, of which only the students' part is installed.
void requireInstructorsPart(const Lab &lab);

} // namespace kernelpad
