#pragma once

#include "core/notation/Fill.h"
#include "core/notation/Value.h"
#include "core/project/MemoryBudget.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// Works out the values of a project's names, each once and only when it is needed.
class Resolver : public Scope
{
public:
    struct Resolved
    {
        PlannedArgument argument;
        std::string key; ///< Stands for the value in cache keys.
        /// The fault is in another name, which this value uses.
        bool failedThroughOther = false;
    };

    Resolver(const Project &project, const KernelInfo &kernel, const DeviceInfo &device, InputCache &cache,
             std::stop_token stop);

    /// Gives a text to an argument that the project leaves out.
    void setDefault(const std::string &name, const std::string &text);
    /// Never throws for a fault in the value: that is in the result.
    const Resolved &resolve(const ArgumentInfo &argument);
    /// Checks the buffers' sizes against the limits, before any is filled.
    void admitBuffers();
    Buffer expected(const PlannedArgument &argument, const std::string &text);
    std::vector<std::uint64_t> sizes(const std::vector<std::string> &expressions, std::uint64_t minimum);
    /// The shape of a buffer that the project gives, if that can be told without any default.
    std::optional<Shape> givenShape(const ArgumentInfo &argument);

    /// Of the data files read so far.
    const std::string &fileStamps() const { return m_fileStamps; }

    std::optional<Symbol> find(const std::string &name) override;
    std::vector<std::string> names() const override;

private:
    class Visit;

    std::string textOf(const std::string &argument) const;
    void bindValue(Resolved &resolved);
    void bindPointer(Resolved &resolved);
    void bindAlias(Resolved &resolved, const std::string &other);
    InputCache::Input makeBuffer(const std::string &slot, const FillContext &context, const BufferValue &value,
                                 const ElementType &type, const std::map<EditTarget, std::string> &edits,
                                 const std::function<void(std::uint64_t)> &admit);
    const ArgumentInfo *argumentFor(const std::string &name) const;
    const std::string *constantFor(const std::string &name) const;
    const Resolved &use(const ArgumentInfo &argument);
    std::string keyOf(const std::string &name);
    FillContext contextFor(const std::string &name);

    const Project &m_project;
    const KernelInfo &m_kernel;
    InputCache &m_cache;
    std::stop_token m_stop;
    MemoryBudget m_budget;
    std::map<std::string, std::string> m_defines;
    std::map<std::string, std::string> m_defaults;
    std::map<std::string, Resolved> m_arguments;
    std::map<std::string, Number> m_constants;
    std::vector<std::string> m_visiting; ///< The names being worked out, outermost first; arguments as "args.NAME".
    std::string m_fileStamps;
    bool m_usedFailed = false;
};

} // namespace kernelpad
