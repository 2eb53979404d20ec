#pragma once

#include "core/model/KernelInfo.h"
#include "core/project/Project.h"

namespace kernelpad {

/// Arguments that a file gives by position, as a `.sim` file and a captured launch do. Only a kernel's signature can
/// turn them into values.
struct UnnamedArguments
{
    struct Argument
    {
        /// Adds the argument at `index` to the setup, apart from what that gives already. Throws if it does not suit.
        std::function<void(const KernelInfo &kernel, std::size_t index, Setup &setup)> addTo;
        bool isPrinted = false; ///< The file asks to have it printed after the run.
    };

    std::string file;
    std::string kernel;
    std::vector<Argument> arguments;
};

/// Moves Project::unnamed into the setup, if this is the kernel that they are for. Throws if they do not suit it.
Project withNamedArguments(Project project, const KernelInfo &kernel);

/// The arguments that the file asks to have printed.
std::vector<std::string> printedArguments(const Project &project, const KernelInfo &kernel);

/// Every cell as a list in the value notation, which gives the same numbers again.
std::string listOfValues(const Buffer &buffer);
std::string literalOfNumber(const Number &number, ScalarType type);

} // namespace kernelpad
