#pragma once

#include "app/Flags.h"
#include "core/features/labs/Grading.h"

// What `grade` and the commands of `lab` share.
namespace kernelpad {

class Console;
struct Report;

/// The lab of the flags, in their language alone if they name one.
LabPtr openLabInLanguage(const Flags &flags);

/// Runs the job on the chosen device, and adds its remarks and its outcome to the report. Returns the last gradebook
/// that the job published, or throws if there is none.
GradebookPtr runLabJob(LabRequest request, const Flags &flags, Console &console, Report &report);

/// A text table with a row for each student: the name, the score and the first failed case.
std::string textOfScores(const Gradebook &gradebook);

} // namespace kernelpad
