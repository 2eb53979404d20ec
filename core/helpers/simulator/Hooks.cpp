// Where Oclgrind calls in.

#include "core/helpers/simulator/LaunchTrace.h"

namespace kernelpad::tracer {

namespace {

// Oclgrind 21.10 offers no way to choose a launch's groups or to turn its own checks off. An explicit instantiation
// may name private members, so these two are reached that way, and a release that changes them fails to compile.
auto &pendingGroupsOf(oclgrind::KernelInvocation &invocation);
auto &pluginsOf(oclgrind::Context &context);

template<auto Groups, auto Plugins>
struct PrivateMembers
{
    friend auto &pendingGroupsOf(oclgrind::KernelInvocation &invocation) { return invocation.*Groups; }
    friend auto &pluginsOf(oclgrind::Context &context) { return context.*Plugins; }
};
template struct PrivateMembers<&oclgrind::KernelInvocation::m_workGroups, &oclgrind::Context::m_plugins>;

/// The group that this thread traces, if any. Oclgrind tells of no access to memory in a shuffled run, since it does
/// not know which work-item is running.
__attribute__((tls_model("initial-exec"))) thread_local GroupTrace *watched = nullptr;

class Hooks : public oclgrind::Plugin
{
public:
    using Memory = oclgrind::Memory;
    using WorkGroup = oclgrind::WorkGroup;
    using WorkItem = oclgrind::WorkItem;

    Hooks(const oclgrind::Context *context, std::optional<LaunchTrace> &trace)
        : Plugin(context)
        , m_trace(trace)
    {}

    void kernelBegin(const oclgrind::KernelInvocation *invocation) override
    {
        m_invocation = invocation;
        pendingGroupsOf(const_cast<oclgrind::KernelInvocation &>(*invocation)) =
            m_trace ? m_trace->beginRound(*invocation) : std::vector<oclgrind::Size3>();
    }

    void workGroupBegin(const WorkGroup *group) override
    {
        thread_local std::unique_ptr<GroupTrace> owned;
        owned.reset();
        owned = m_trace->beginGroup(*group);
        watched = owned.get();
    }
    void workGroupBarrier(const WorkGroup *, std::uint32_t) override
    {
        if (watched)
            watched->passBarrier();
    }
    void workGroupComplete(const WorkGroup *) override { std::exchange(watched, nullptr)->finish(); }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *instruction,
                             const oclgrind::TypedValue &result) override
    {
        if (watched)
            watched->executed(*item, instruction, result);
    }

    void memoryLoad(const Memory *memory, const WorkItem *item, std::size_t address, std::size_t size) override
    {
        watched->access(*memory, item, Use::Read, address, size, nullptr);
    }
    void memoryLoad(const Memory *memory, const WorkGroup *, std::size_t address, std::size_t size) override
    {
        watched->access(*memory, nullptr, Use::Read, address, size, nullptr);
    }
    void memoryStore(const Memory *memory, const WorkItem *item, std::size_t address, std::size_t size,
                     const std::uint8_t *data) override
    {
        watched->access(*memory, item, Use::Write, address, size, data);
    }
    void memoryStore(const Memory *memory, const WorkGroup *, std::size_t address, std::size_t size,
                     const std::uint8_t *data) override
    {
        watched->access(*memory, nullptr, Use::Write, address, size, data);
    }
    /// Every atomic fires this. The store that most of them also fire is the same access.
    void memoryAtomicLoad(const Memory *memory, const WorkItem *item, oclgrind::AtomicOp, std::size_t address,
                          std::size_t size) override
    {
        watched->access(*memory, item, Use::Atomic, address, size, nullptr);
    }

    void log(oclgrind::MessageType type, const char *message) override
    {
        if (watched && type >= oclgrind::WARNING && watched->take(message, m_invocation->getCurrentWorkItem()))
            watched = nullptr;
    }

private:
    std::optional<LaunchTrace> &m_trace;
    const oclgrind::KernelInvocation *m_invocation = nullptr;
};

/// Oclgrind's own checks tell only addresses, in text, at a millisecond a message. Its race detector also mixes up the
/// groups of a 2D launch, and takes 48 bytes for each byte of every buffer. So all of them make way for the hooks.
void attach(oclgrind::Context &context, Hooks &hooks)
{
    for (const auto &[plugin, isOwned] : std::exchange(pluginsOf(context), {})) {
        if (isOwned)
            delete plugin;
    }
    context.registerPlugin(&hooks);
    // Only its debugger needs the list of variables that each work-item would make.
    oclgrind::workItemBuiltins["llvm.dbg.declare"].func = [](oclgrind::WorkItem *, const llvm::CallInst *,
                                                             const std::string &, const std::string &,
                                                             oclgrind::TypedValue &, void *) {};
}

} // namespace

} // namespace kernelpad::tracer

extern "C" __attribute__((visibility("default"))) void initializePlugins(oclgrind::Context *context)
{
    using namespace kernelpad::tracer;
    static std::optional<Hooks> hooks;
    PluginState &state = pluginState();
    attach(*context, hooks.emplace(context, state.trace));
    state.isAttached = true;
}
