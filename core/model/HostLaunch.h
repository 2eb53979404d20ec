#pragma once

#include <string>
#include <vector>

namespace kernelpad {

/// A `<<<…>>>` in a program's host code. Each value is an expression of numbers and macros, or empty if the text does
/// not tell it.
struct HostLaunch
{
    std::string kernel; ///< Without template arguments.
    std::vector<std::string> templateArguments;
    std::string grid; ///< This and `block` are lists of sizes.
    std::string block;
    std::string sharedBytes;
    std::vector<std::string> arguments;
    int line = 0; ///< A line of the expanded source.
};

} // namespace kernelpad
