#pragma once

#include <filesystem>
#include <set>

namespace kernelpad {

/// Whether a job may run a project's Python, and with which interpreter.
struct PythonPolicy
{
    enum class Calls {
        Never,
        AlreadyMade, ///< Only results of earlier calls are used. This is for what the user has not asked to run.
        OfTrustedFiles,
        Any,
    };

    Calls calls = Calls::Never;
    std::set<std::filesystem::path> trustedFiles; ///< By their canonical paths.
    std::string interpreter;                      ///< If it is empty, usualInterpreter() is used.
};

/// The Python of the active virtual environment or conda environment, or else `python3` from the PATH.
std::string usualInterpreter();

} // namespace kernelpad
