#pragma once

#include "app/Flags.h"
#include "core/features/labs/Grading.h"

// What `grade` and the commands of `lab` share.
namespace kernelpad {

class Console;
struct Report;

/// Takes a folder, or the name of a lab of the course.
LabPtr openLab(const std::string &name);

/// Runs the job on the chosen device, and puts its remarks and its end into the report. Returns the last gradebook, or
/// throws if there is none.
GradebookPtr runLabJob(LabRequest request, const Flags &flags, Console &console, Report &report);

/// A row for each, with the first failure.
std::string textOfScores(const Gradebook &gradebook);

} // namespace kernelpad
