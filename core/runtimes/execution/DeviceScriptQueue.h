#pragma once

#include "core/runtimes/LoadedLaunch.h"
#include "core/runtimes/ScriptQueue.h"
#include "core/runtimes/execution/CommandLog.h"

#include <set>

namespace kernelpad {

/// A kernel as a script last launched it, so that what is unchanged is neither set nor checked again.
struct BoundKernel
{
    std::unique_ptr<DeviceKernel> handle;
    std::vector<ScriptStep::Argument> arguments;
    Range range;
};

/// Carries out a script's steps on the device. It waits only to read a value, to free a buffer, or when the device is
/// thousands of commands behind.
class DeviceScriptQueue : public ScriptQueue
{
public:
    /// Everything that this refers to must outlive the queue.
    struct Context
    {
        const DeviceQueue &device;
        const Launch &launch;
        std::vector<BoundKernel> &kernels;
        std::vector<std::shared_ptr<DeviceMemory>> &memories;
        CommandLog *log = nullptr;
        std::function<void()> checkGuards;
        bool checksEachLaunch = false;
        LaunchHook hook;
    };

    explicit DeviceScriptQueue(Context context);

    std::uint64_t countOf(std::uint32_t buffer) const override { return m_counts[buffer]; }
    void perform(const ScriptStep &step) override;
    std::span<const std::byte> read(std::uint32_t buffer, std::uint64_t index, int line) override;
    void finish();

private:
    /// A part of a buffer as it was last read.
    struct Page
    {
        std::uint64_t first = 0;
        std::vector<std::byte> bytes;
        std::uint64_t step = UINT64_MAX;
    };

    template<typename Enqueue>
    void submit(Command::Kind kind, const std::string &name, std::uint64_t bytes, int line, Enqueue enqueue);
    DeviceMemory &memoryOf(std::uint64_t buffer) const { return *m_context.memories[buffer]; }
    const LaunchArgument &originOf(std::uint64_t buffer) const { return m_context.launch.arguments[buffer]; }
    void launch(const ScriptStep &step);
    /// The step as a launch of its own, for the hook. Its buffers have their sizes, but not their contents.
    Launch standingAlone(const ScriptStep &step);
    void fill(const ScriptStep &step, std::uint64_t first, std::uint64_t count);
    void resize(const ScriptStep &step);

    Context m_context;
    std::vector<std::uint64_t> m_counts;
    std::vector<Page> m_pages;
    std::set<std::uint64_t> m_written; ///< With a hook: the buffers that a step may have written.
    std::uint64_t m_steps = 0;
    std::unique_ptr<DeviceEvent> m_milestone;
};

} // namespace kernelpad
