#pragma once

#include "core/languages/LineMap.h"
#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"

#include <filesystem>
#include <optional>

namespace kernelpad {

/// The resources that one work-item takes, as far as a compiler reports them. All but the registers are in bytes.
struct ResourceUse
{
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> stack;
    std::optional<std::uint64_t> spillStores;
    std::optional<std::uint64_t> spillLoads;
    std::optional<std::uint64_t> localMemory; ///< For the whole group.
};

/// What the planner and the engine need to know about a language that kernels are written in.
class Language
{
public:
    virtual ~Language() = default;

    /// The ending of a source file, with its dot.
    virtual std::string_view sourceEnding() const = 0;

    /// The messages of a build log, placed in the user's files and sorted in the order of the source.
    virtual std::vector<Diagnostic> parseBuildLog(std::string_view log, const LineMap &lines) const = 0;
    /// Reads the log that comes with a kernel's machine code.
    virtual ResourceUse parseResourceUse(std::string_view log, std::string_view kernel) const = 0;
    /// If the error is about a built-in name that this device or these options lack, says what to use instead.
    virtual std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                                          std::string_view options) const = 0;
};

/// The language of a new project, and of a file whose ending names none.
const Language &defaultLanguage();
const Language &languageOf(const std::filesystem::path &source);
/// Whether the path has the ending of some language's source files.
bool isSourcePath(const std::filesystem::path &path);

} // namespace kernelpad
