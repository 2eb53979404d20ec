#pragma once

#include "core/languages/Expansion.h"
#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"
#include "core/model/Precompiled.h"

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

    /// "OpenCL C"
    virtual std::string_view name() const = 0;
    /// The ending of a source file, with its dot.
    virtual std::string_view sourceEnding() const = 0;
    /// Whether a source without comments declares a kernel in this language's way.
    virtual bool declaresKernel(std::string_view source) const = 0;
    /// The terms that messages use in place of OpenCL's.
    virtual Terms terms() const = 0;
    /// Whether a launch is given as a grid of blocks, and not by a global size.
    virtual bool launchesGrids() const = 0;

    /// The line that stands for an `#include` of a file that is not there, or nothing if that is an error.
    virtual std::optional<std::string> replaceMissingHeader(std::string_view operand) const = 0;
    /// Turns a source with its headers pasted in into what compilers get.
    virtual void finishExpansion(Expansion &expansion, const std::string &mainFile,
                                 const BuildOptions &options) const = 0;
    /// What the analyzer must do before the device's driver gets the program. Throws if the device cannot run this
    /// language.
    virtual CompileTarget targetFor(const ProgramSource &program, const DeviceInfo &device) const = 0;

    /// If the error is about a built-in name that this device or these options lack, says what to use instead.
    virtual std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                                          const ProgramSource &program) const = 0;
};

/// The language of a new project, and of a file whose ending names none.
const Language &defaultLanguage();
/// The language whose kernels the text declares. If the text does not tell, the path's ending does.
const Language &languageOf(const std::filesystem::path &path, std::string_view text);
/// The language of an expanded source, which its options tell.
const Language &languageOf(const ProgramSource &program);
/// The endings of all languages' source files.
std::vector<std::string> sourceEndings();
/// Whether the path has the ending of some language's source files.
bool isSourcePath(const std::filesystem::path &path);

} // namespace kernelpad
