#pragma once

#include "app/Flags.h"
#include "core/features/labs/Grading.h"

// What `grade` and the commands of `lab` share.
namespace kernelpad {

class Console;
struct Report;

/// Reads a lab. `name` is either a folder or the name of one of the course's labs.
LabPtr openLab(const std::string &name);

/// Runs the job on the chosen device, and adds its remarks and its outcome to the report. Returns the last gradebook
/// that the job published, or throws if there is none.
GradebookPtr runLabJob(LabRequest request, const Flags &flags, Console &console, Report &report);

/// A text table with a row for each student: the name, the score and the first failed case.
std::string textOfScores(const Gradebook &gradebook);

} // namespace kernelpad
