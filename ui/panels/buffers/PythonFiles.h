#pragma once

#include "core/project/Plan.h"

class QWidget;

namespace kernelpad {

enum class PythonUse { Input, Expectation };

/// Asks for a Python file and one of its functions, and returns the `python:` value, or an empty text if the user
/// cancels. A file that does not exist yet is made, with a function to fill in.
std::string askForPythonFunction(PythonUse use, const std::string &buffer, const KernelInfo &kernel,
                                 const Project &project, QWidget *parent);

} // namespace kernelpad
