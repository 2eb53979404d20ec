#pragma once

#include "core/model/KernelInfo.h"
#include "core/model/Range.h"

// A host script, and what it does. Its buffers are the arguments of its Launch, and have the same numbers. A script may
// swap the names of two buffers, so a number always means the buffer that had that name at the start.
namespace kernelpad {

struct Script
{
    static constexpr std::uint64_t noLimit = UINT64_MAX;
    static constexpr std::uint64_t mostRecorded = 100000;

    struct Kernel
    {
        KernelInfo info;
        /// The element type of each argument. Its size is 0 if the type is not known.
        std::vector<ElementType> elements;
    };

    struct Parameter
    {
        std::string name;
        std::string text;
        bool isNumber = false;
    };

    std::string path; ///< For messages. Empty if there is no script.
    std::string text;
    std::vector<Parameter> parameters;
    std::vector<Kernel> kernels;
    std::int64_t seed = 0;
    double seconds = 0;                ///< The script ends itself after this time, so that it can name the line.
    std::uint64_t stepLimit = noLimit; ///< The script ends once it has taken this many steps.
    bool records = false;

    bool exists() const { return !path.empty(); }
};

/// A command that changes a buffer. Reading a buffer does not count as a step.
struct ScriptStep
{
    enum class Kind { None, Launch, Fill, Copy, Resize, Write };

    struct Argument
    {
        Binding binding = Binding::Value;
        std::uint64_t number = 0;     ///< The buffer's number, or the bytes of local memory.
        std::vector<std::byte> bytes; ///< The contents of a value argument.
        Sampler sampler;

        bool operator==(const Argument &) const = default;
    };

    Kind kind = Kind::None;
    int line = 0;
    std::uint32_t kernel = 0; ///< The index among the script's kernels.
    Range range;
    std::vector<Argument> arguments;
    std::uint32_t buffer = 0;
    std::uint64_t number = 0;     ///< The buffer that is copied from, the new count, or the index that is written.
    std::vector<std::byte> bytes; ///< The element that is written, or filled with.
};

struct ScriptLog
{
    std::uint64_t stepCount = 0;
    std::vector<ScriptStep> steps;      ///< The first steps, if Script::records is set.
    ScriptStep last;                    ///< The last step taken, if the script reached its step limit.
    ScriptStep next;                    ///< The step that the limit prevented, if there is one.
    std::vector<std::uint32_t> buffers; ///< For each name, the buffer that has it in the end.
};

} // namespace kernelpad
