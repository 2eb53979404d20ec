#pragma once

#include "core/languages/Expansion.h"
#include "core/project/Plan.h"

namespace kernelpad {

class OutputGuard;

struct ExportOptions
{
    enum class Language { Cpp, Python };

    Language language = Language::Cpp;
    std::filesystem::path folder;
    bool replaces = false;   ///< Whether to overwrite existing files that have other contents.
    bool isFunction = false; ///< Whether to write a function for any data, in place of a program for the project's.

    /// The files that the export would write, apart from the data files.
    std::vector<std::string> programFiles(const Project &project) const;
    /// The shell command that runs the program in its folder.
    std::string command(const Project &project) const;
};

struct ExportedKernel
{
    ProgramSource source;
    /// What the analyzer has compiled for PoCL 3. It is empty if that driver can be trusted with the source.
    std::vector<std::byte> moduleForPocl;
};

/// Writes the kernel, the data and a program that needs nothing of Kernelpad's. `log` has the steps of the plan's
/// script, if it has one. Returns notes on where the program behaves differently from the project.
std::vector<std::string> writeHostProgram(const Plan &plan, const ExportedKernel &kernel, const ScriptLog &log,
                                          const ExportOptions &options, const OutputGuard &guard);

/// Writes one file with the kernel and a function that runs it, and returns the file's name. The plan's `counts` must
/// have the values of the defines that its sizes use.
std::string writeHostFunction(const Plan &plan, const Setup &setup, const ProgramSource &source,
                              const ExportOptions &options, const OutputGuard &guard);

} // namespace kernelpad
