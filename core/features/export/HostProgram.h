#pragma once

#include "core/project/Plan.h"

#include <set>

namespace kernelpad {

/// What an exported program does, in any language. Every `id` is an identifier in both, and is used once. A user's
/// other text goes only into string literals.
struct HostProgram
{
    /// Scalars of one type that follow each other in an element.
    struct Field
    {
        std::string name; ///< As in the kernel; empty unless the element is a struct.
        std::string id;
        ScalarType type = ScalarType::Float;
        std::size_t offset = 0;
        std::size_t count = 1;
    };

    struct Type
    {
        ElementType element;
        std::string id; ///< Empty for a built-in one.
        std::vector<Field> fields;

        /// With the padding of a vector of three.
        std::size_t width() const { return element.size / sizeOf(fields[0].type); }
    };

    struct Memory
    {
        std::string id;
        const Type *type = nullptr;
        const PlannedArgument *argument = nullptr;
        std::string file; ///< Empty for zeros, and for `noinit` without edits.
        ImageDescription image;
    };

    /// A number or a vector in the text, or else a variable. A variable is read from a file if it has no literal.
    struct Value
    {
        const Type *type = nullptr;
        std::vector<std::string> numbers;
        std::string id;
        std::string file;
    };

    struct Step
    {
        ScriptStep command;
        std::string kernel;        ///< Its id.
        std::vector<Value> values; ///< By argument; or the one that is written.
        std::uint64_t count = 0;   ///< Of the elements that are filled, copied or kept.
    };

    struct Output
    {
        std::string name;
        std::string id;
        const Memory *memory = nullptr;
        std::string file; ///< Of what is expected; empty if nothing is.
        Tolerance tolerance;
        /// Under the default tolerance, by field: a file with a double for each float, which is the error that it may
        /// have. That is negative where zero is wrong however close it is. Empty for integers.
        std::vector<std::string> allowanceFiles;
        bool mustBeWritten = false; ///< It is `noinit`.

        std::string nameOf(const Field &field) const;
    };

    HostProgram(const Plan &plan, std::string buildOptions, const ScriptLog &log);
    HostProgram(const HostProgram &) = delete;
    HostProgram &operator=(const HostProgram &) = delete;
    ~HostProgram() = default;

    bool has(ScriptStep::Kind kind) const;
    bool hasImages() const;
    bool hasNoInit() const;
    bool checksAny() const;
    bool checksHalves() const;
    bool checksUlps() const;
    /// The steps as `lineOf` writes them, with what repeats folded into loops: each a count and its lines. Throws if
    /// that is too long to read.
    std::vector<std::pair<std::size_t, std::vector<std::string>>>
    loops(const std::function<std::string(const Step &)> &lineOf) const;

    std::string id;
    std::vector<std::string> introduction; ///< Lines of a comment.
    std::string options;
    std::map<std::string, Type> types;
    std::map<std::uint64_t, Memory> memories;   ///< By their number in steps.
    std::map<std::string, std::string> kernels; ///< The id for each name.
    std::vector<Value> variables;
    std::vector<Step> steps;
    std::vector<Output> outputs;
    std::map<std::string, BytesPtr> files;
    std::vector<std::string> notes;

private:
    const Type *typeFor(const ElementType &element);
    Value valueOf(const std::string &name, const ElementType &element, const std::vector<std::byte> &bytes);
    void addMemories(const Plan &plan);
    void addStep(const ScriptStep &command, const std::vector<Script::Kernel> &known,
                 std::map<std::uint64_t, std::uint64_t> &counts);
    void addAllowances(Output &output, const Buffer &expected, const Plan &plan);
    void addOutputs(const Plan &plan, const ScriptLog &log);

    std::set<std::string> m_ids;
    std::map<std::pair<const Type *, std::vector<std::byte>>, std::size_t> m_variables;
};

/// A string literal that means the same in C++ and in Python.
std::string literalOf(std::string_view text);
/// The lines, one level deeper.
std::string indented(const std::string &text);
/// A call's arguments, with `rest` on a line of its own after `indent` spaces if the line would be long.
std::string wrapped(const std::string &start, const std::vector<std::string> &rest, std::size_t indent);
/// "RGBA" and "UNORM_INT8" as OpenCL's constants end; or a number, for an order that OpenCL 1.2 lacks.
std::pair<std::string, std::string> constantsOf(const ImageFormat &format);

std::string cppOf(const HostProgram &program);
std::string cmakeListsOf(const HostProgram &program);
std::string pythonOf(const HostProgram &program);

/// How OpenCL's constant for it ends, in either language: "CLAMP_TO_EDGE".
const char *addressingOf(const Sampler &sampler);

} // namespace kernelpad
