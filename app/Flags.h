#pragma once

#include "core/features/check/CheckRequest.h"
#include "core/features/labs/Grading.h"
#include "core/project/OutputGuard.h"
#include "core/project/ProjectFile.h"

namespace kernelpad {

/// The command line, as it was typed.
struct Flags
{
    std::string file;
    std::string packFile;                 ///< The pack that `file` has been taken from, if there is one.
    std::vector<std::string> filesToOpen; ///< For the window.
    std::string device;
    std::vector<std::string> remotes;
    std::optional<std::string> kernel;
    std::optional<std::string> global;
    std::optional<std::string> local;
    std::optional<std::string> offset;
    std::optional<std::string> grid;
    std::optional<std::string> shared;
    std::optional<std::string> options;
    std::string python;
    std::optional<std::int64_t> seed;
    std::vector<std::string> arguments;
    std::vector<std::string> parameters;
    std::vector<std::string> expectations;
    std::vector<std::string> defines;
    std::vector<std::string> includeFolders;
    std::vector<std::string> prints;
    std::vector<std::string> saves;
    std::vector<std::string> formats;
    std::vector<std::string> feeds;
    std::vector<std::string> memories;
    std::optional<std::int64_t> scriptStep;
    std::optional<std::int64_t> steps;
    Tolerance tolerance;
    std::optional<double> timeout;
    std::optional<double> buildTimeout;
    bool json = false;

    std::optional<std::string> bytes;
    std::optional<std::string> flops;
    std::optional<std::string> cache;
    std::optional<std::string> seconds;
    std::optional<std::string> precision;
    std::optional<std::string> vary;
    std::optional<std::string> budget;
    std::optional<std::string> csv;
    std::optional<std::string> trace;
    std::vector<std::string> targets;
    std::vector<std::string> sweeps;
    std::vector<std::string> constraints;
    std::optional<std::string> t4;
    std::optional<std::string> replay;
    std::string target;
    std::optional<std::string> pin;
    std::optional<std::string> restore;
    std::optional<std::string> versionName;
    std::vector<std::string> comparedVersions;
    std::optional<double> margin;
    bool failsIfSlower = false;
    bool roofline = false;
    bool records = false;
    bool applies = false;
    bool isFresh = false;
    bool showsCode = false;

    MemoryModel model;
    std::optional<std::int64_t> groups;
    std::optional<double> traceMemory;
    std::optional<std::string> item;
    std::optional<std::string> cell;
    bool checksAll = false;
    bool showsCosts = false;

    std::string language;
    std::string folder;
    bool replaces = false;
    bool exportsFunction = false;

    std::vector<std::string> command;
    std::vector<std::string> kernelPatterns;
    std::optional<std::string> launches;
    std::optional<double> mostMebibytes;

    std::string lab;
    std::string submissions;
    std::string labLanguage;
    LabRequest::ClassOptions classOptions;
    std::string programArchive;
    std::optional<std::string> page;
    std::optional<std::int64_t> jobs;
    bool skipsSandbox = false;
    std::optional<std::string> title;
    std::string caseName = "First case";
    double points = 1;
    bool isHidden = false;
    bool skipsCheck = false;
    std::vector<std::string> budgets;

    /// Opens the project in `file`, and overrides its settings with the flags.
    OpenedProject open() const;
    /// Applies only the flags that describe the problem, and not those that say how one kernel solves it.
    void setValuesIn(Project &project) const;

    std::filesystem::path historyPath() const;

    /// The buffer name and the file path of each `--save`.
    std::vector<std::pair<std::string, std::string>> filesToSave() const;
    /// Throws if a flag names an argument that the kernel lacks.
    void checkNames(const KernelInfo &chosen) const;
    /// The time limits. `--timeout` limits a launch if `launches` is true, and otherwise the build.
    TimeLimits limits(bool launches) const;

    CheckOptions checkOptions() const;
    /// The lab case that the flags describe, with its setup left empty.
    LabCase labCase() const;

private:
    void setStudiesIn(Setup &setup) const;
    /// Throws if a flag would overwrite a file that `guard` protects, that belongs to `project`, or that another flag
    /// also writes.
    void checkOutputs(OutputGuard guard, const Project &project) const;
};

} // namespace kernelpad
