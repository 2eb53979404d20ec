#pragma once

#include "core/runtimes/LoadedLaunch.h"
#include "core/runtimes/ScriptQueue.h"
#include "core/runtimes/opencl/CommandLog.h"
#include "core/runtimes/opencl/DeviceMemory.h"

#include <set>

namespace kernelpad {

/// A kernel as a script last launched it, so that what is unchanged is neither set nor checked again.
struct BoundKernel // NOLINT(bugprone-exception-escape): moving a cl::Kernel releases the old one, which can throw
{
    cl::Kernel handle;
    std::vector<ScriptStep::Argument> arguments;
    Range range;
    std::map<std::size_t, cl::Sampler> samplers;
};

/// Carries out a script's steps on the device. It waits only to read a value, to free a buffer, or when the device is
/// thousands of commands behind.
class OpenClScriptQueue : public ScriptQueue
{
public:
    /// Everything that this refers to must outlive the queue.
    struct Context
    {
        const Device &device;
        const Launch &launch;
        std::vector<BoundKernel> &kernels;
        std::vector<std::shared_ptr<DeviceMemory>> &memories;
        CommandLog *log = nullptr;
        std::function<void()> checkGuards;
        bool checksEachLaunch = false;
        LaunchHook hook;
    };

    explicit OpenClScriptQueue(Context context);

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
    const cl::Buffer &handleOf(std::uint64_t buffer) const { return m_context.memories[buffer]->buffer()->handle(); }
    const LaunchArgument &originOf(std::uint64_t buffer) const { return m_context.launch.arguments[buffer]; }
    void enqueueStep(const ScriptStep &step);
    void launch(const ScriptStep &step);
    /// The step as a launch of its own, for the hook. Its buffers have their sizes, but not their contents.
    Launch standingAlone(const ScriptStep &step);
    void setArgument(BoundKernel &kernel, cl_uint index, const ScriptStep::Argument &argument) const;
    void fill(const ScriptStep &step, std::uint64_t first, std::uint64_t count);
    void resize(const ScriptStep &step);

    Context m_context;
    std::vector<std::uint64_t> m_counts;
    std::vector<Page> m_pages;
    std::set<std::uint64_t> m_written; ///< With a hook: the buffers that a step may have written.
    std::uint64_t m_steps = 0;
    cl::Event m_milestone;
};

} // namespace kernelpad
