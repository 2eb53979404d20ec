#pragma once

#include "core/project/ArgumentTypes.h"
#include "core/project/MemoryBudget.h"
#include "core/project/Plan.h"
#include "core/project/Recipe.h"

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

    /// Everything that this refers to must outlive the resolver.
    struct Context
    {
        const Project &project;
        const KernelInfo &kernel;
        const SourceDescription &source; ///< This has no kernels if the analyzer has no answer.
        const DeviceInfo &device;
        InputCache &cache;
        const std::stop_token &stop;
        const PlanExtras &extras;
    };

    explicit Resolver(const Context &context);

    /// Gives a text to an argument that the project leaves out.
    void setDefault(const std::string &name, const std::string &text);
    /// Sets the text that `local_x`, `local_y` and `local_z` stand for.
    void setLocalSize(const std::string &text);
    /// Never throws for a fault in the value: that is in the result.
    const Resolved &resolve(const ArgumentInfo &argument);
    /// As resolve(), but throws for a fault in the value.
    const Resolved &use(const ArgumentInfo &argument);
    ChosenType typeOf(const ArgumentInfo &argument, const BufferValue &value) const;
    /// Checks the buffers' sizes against the limits, before any is filled.
    void admitBuffers();
    /// From now on, expressions see these contents under the argument's name.
    void replace(const PlannedArgument &argument, const std::string &key);
    std::set<std::string> namesReadBy(const BufferValue &value) const;
    /// Whether the value reads any of these arguments, directly or through parameters and defines.
    bool readsAny(const std::string &value, const std::set<std::string> &arguments) const;
    InputCache::Input expected(const PlannedArgument &argument, const std::string &text);
    std::vector<std::uint64_t> sizes(const std::vector<std::string> &expressions, std::uint64_t minimum);

    /// Where relative paths start.
    std::filesystem::path folder() const { return m_context.project.folder(); }
    /// The stamps of the data files that have been read so far.
    const std::string &fileStamps() const { return m_fileStamps; }

    std::optional<Symbol> find(const std::string &name) override;
    std::vector<std::string> names() const override;
    std::optional<ScalarType> declaredTypeOf(const std::string &name) override;
    const std::string *definitionOf(const std::string &name) override { return constantFor(name); }
    /// A context for evaluating an expression over these names, which can be stopped. `name` seeds its random values.
    FillContext contextFor(const std::string &name);

private:
    class Visit;

    std::string textOf(const std::string &argument) const;
    Resolved unresolved(const ArgumentInfo &argument) const;
    void bind(Resolved &resolved);
    void bindValue(Resolved &resolved);
    void bindMemory(Resolved &resolved);
    void bindAlias(Resolved &resolved, const std::string &other);
    std::optional<PythonValue> pythonOf(const BufferValue &value) const;
    /// Fills in the recipe's shape and file, and makes it unless the cache has it.
    InputCache::Input make(Recipe recipe, const std::string &slot, const std::string &name);

    const ArgumentInfo *argumentFor(const std::string &name) const;
    const std::string *constantFor(const std::string &name) const;
    std::string keyOf(const std::string &name);

    Context m_context;
    const Setup &m_setup;
    const KernelInfo &m_kernel;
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
