#pragma once

#include "core/project/Plan.h"

#include <set>

namespace kernelpad {

/// What an exported program does, in either language. Every `id` is a unique identifier that is valid in both C++ and
/// Python. Any other text of the user's goes only into string literals.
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
        std::string id; ///< Empty for a built-in type.
        std::vector<Field> fields;

        /// The number of scalars in an element, counting the padding of a three-component vector.
        std::size_t width() const { return element.size / sizeOf(fields[0].type); }
    };

    struct Memory
    {
        std::string id;
        const Type *type = nullptr;
        const PlannedArgument *argument = nullptr;
        std::string file; ///< The file with the initial contents. Empty for zeros, and for `noinit` without edits.
        ImageDescription image;
    };

    /// A number or a vector that is written as a literal, or else a variable. A variable is read from a file if no
    /// literal can express it.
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
        std::string kernel;        ///< The id of the kernel that is launched.
        std::vector<Value> values; ///< A launch's values by argument, or the one value that a fill or a write stores.
        std::uint64_t count = 0;   ///< The number of elements that are filled, copied, or kept by a resize.
        std::vector<ArgumentInfo> arguments;
    };

    /// A launch as CUDA makes it.
    struct GridLaunch
    {
        /// A variable that gets a buffer's bytes before the launch, and gives them back if the kernel may write it.
        struct Variable
        {
            const ArgumentInfo *info = nullptr;
            std::string buffer;
        };

        Shape grid;
        std::uint64_t sharedBytes = 0;
        std::vector<std::string> arguments; ///< The texts of those arguments that the kernel's signature has.
        std::vector<Variable> variables;
    };

    struct Output
    {
        std::string name;
        std::string id;
        const Memory *memory = nullptr;
        std::string file; ///< The file with the expected values; empty if there is no expectation.
        Tolerance tolerance;
        /// Under the default tolerance, a file for each field. It holds a double for each float: the error that the
        /// float may have, negated where a result of zero is wrong however close it is. An integer field has an empty
        /// name.
        std::vector<std::string> allowanceFiles;
        bool mustBeWritten = false; ///< Whether the buffer is `noinit`.

        std::string nameOf(const Field &field) const;
    };

    /// The data file with the kernel as the analyzer has compiled it, if the program has one.
    static constexpr auto moduleFile = "kernel.spir";

    HostProgram(const Plan &plan, std::string buildOptions, const ScriptLog &log);
    HostProgram(const HostProgram &) = delete;
    HostProgram &operator=(const HostProgram &) = delete;
    ~HostProgram() = default;

    using ArgumentWriter = std::function<std::string(const ScriptStep::Argument &, const Value &)>;
    GridLaunch gridLaunchOf(const Step &step, const ArgumentWriter &textOf) const;
    bool has(ScriptStep::Kind kind) const;
    bool hasImages() const;
    bool hasNoInit() const;
    bool checksAny() const;
    bool checksHalves() const;
    bool checksUlps() const;
    /// The steps as `lineOf` writes them, with repetitions folded into loops. Each entry is a repeat count and the
    /// lines to repeat. Throws if the result is too long to read.
    std::vector<std::pair<std::size_t, std::vector<std::string>>>
    loops(const std::function<std::string(const Step &)> &lineOf) const;

    bool isCuda = false;
    std::string id;
    std::vector<std::string> introduction; ///< The lines of the program's opening comment.
    std::string options;
    std::map<std::string, Type> types;
    std::map<std::uint64_t, Memory> memories;   ///< The buffers and images, by the numbers that the steps use.
    std::map<std::string, std::string> kernels; ///< The id of each kernel, by its name.
    std::map<std::string, std::string> symbols; ///< The id of each of a CUDA source's variables, by its name.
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

/// An identifier like `name` that is valid in C++ and not yet in `taken`, to which it is added.
std::string newId(std::string_view name, std::set<std::string> &taken);
/// A string literal that means the same in C++ and in Python.
std::string literalOf(std::string_view text);
/// The lines, one level deeper.
std::string indented(const std::string &text);
/// A call's arguments, with `rest` on a line of its own after `indent` spaces if the line would be long.
std::string wrapped(const std::string &start, const std::vector<std::string> &rest, std::size_t indent);
/// The endings of OpenCL's constants for the format's order and channel type, such as "RGBA" and "UNORM_INT8". An order
/// that OpenCL 1.2 lacks is given as a number.
std::pair<std::string, std::string> constantsOf(const ImageFormat &format);

/// The expression for the address of a CUDA kernel, which picks one of several of the same name.
std::string addressOf(const std::string &kernel);

/// The shell command that builds and runs the C++ program.
std::string cppCommand(bool isCuda, std::string_view options);
std::string cppOf(const HostProgram &program);
/// What the end of a CUDA source needs, so that the C++ program finds its kernels and variables.
std::string cppLinksOf(const HostProgram &program);
std::string cmakeListsOf(const HostProgram &program);
std::string pythonOf(const HostProgram &program);

/// The ending of OpenCL's constant for the sampler's addressing mode, such as "CLAMP_TO_EDGE", in either language.
const char *addressingOf(const Sampler &sampler);

} // namespace kernelpad
