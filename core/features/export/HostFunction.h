#pragma once

#include "core/features/export/Export.h"
#include "core/features/export/HostProgram.h"

namespace kernelpad {

struct Expression;

/// What an exported function does. It takes the kernel's arrays and numbers, and works out the launch from them by the
/// project's own expressions.
class HostFunction
{
public:
    struct Argument
    {
        const PlannedArgument *planned = nullptr;
        const HostProgram::Type *type = nullptr; ///< Null unless the function takes it.
        std::string id;
        bool isWritten = false;
        /// For an array, the fewest elements that it must have, if that is known. For local memory, its bytes.
        std::string size;

        bool isArray() const { return planned->binding == Binding::Buffer; }
    };

    /// A size that follows from none of the kernel's arguments, so that the caller must give it.
    struct Size
    {
        std::string id;
        std::string example; ///< Its value in the project.
    };

    /// Throws for a project that such a function cannot stand for.
    HostFunction(const Plan &plan, const Setup &setup, const ProgramSource &source, ExportOptions::Language language);

    /// The lines of the function's documentation.
    std::vector<std::string> description() const;

    const ProgramSource &source;
    const std::string kernel;
    const HostProgram program;
    std::string id;
    std::vector<Argument> arguments; ///< One for each of the kernel's.
    std::vector<Size> sizes;
    /// The launch, as expressions of the function's language. For CUDA, `global` is the count of blocks.
    std::vector<std::string> global;
    std::vector<std::string> local;
    std::vector<std::string> offset;

private:
    using Code = std::optional<std::string>;

    std::string idFor(const std::string &name);
    void addArguments();
    void addSizes();
    std::vector<std::string> launchSizes(const std::string &texts, const Shape &values, std::string_view name,
                                         bool mayBeFixed);
    std::string sizeToGive(const std::string &name, const std::string &example);
    /// Nothing for what is not whole-number arithmetic on the function's own arguments.
    Code translate(const std::string &text);
    Code translate(const Expression &expression);
    Code translateName(const std::string &name);
    Code translateCall(const Expression &call);

    const Plan &m_plan;
    const Setup &m_setup;
    bool m_isCpp;
    std::set<std::string> m_ids;
    std::map<std::string, std::string> m_sizeIds;
    bool m_usesArguments = false; ///< Whether a translation since this was last cleared depends on the call.
    bool m_mayAddSizes = true;
};

/// The whole file, with the kernel's source in it.
std::string cppOf(const HostFunction &function);
std::string pythonOf(const HostFunction &function);

} // namespace kernelpad
