#pragma once

#include "core/helpers/capture/LaunchSaver.h"
#include "core/helpers/capture/LaunchTimer.h"

#include <map>
#include <memory>
#include <unordered_map>
#include <unordered_set>

namespace kernelpad::capture {

/// What the layer knows about the program's objects. A driver reuses handles, so each is set afresh when it is made.
class Observer
{
public:
    explicit Observer(const std::filesystem::path &folder)
        : m_recording(folder)
    {}

    void noteMemory(cl_mem memory);
    void noteSampler(cl_sampler sampler);
    void noteUserEvent(cl_event event, bool isOpen);
    void noteQueue(cl_command_queue queue, bool hasAddedProfiling);
    bool hasAddedProfiling(cl_command_queue queue);

    void noteBuild(cl_program program, const char *options, bool hasHeaders);
    void noteLink(cl_program linked, std::span<const cl_program> parts);
    /// `original` is the kernel that this one is a clone of, or null.
    void noteKernel(cl_kernel kernel, cl_kernel original);
    void forgetKernel(cl_kernel kernel);
    void noteArgument(cl_kernel kernel, cl_uint index, SetArgument::Kind kind, std::size_t size, const void *value);

    /// Makes the launch, and times or saves it if it should.
    cl_int launch(cl_kernel kernel, const Enqueueing &enqueueing, cl_event *event);
    LaunchTimer &timer() { return m_timer; }

private:
    struct DistinctKernel
    {
        RecordedKernel recorded;
        LaunchSampler sampler;
    };

    struct Kernel
    {
        std::shared_ptr<const Origin> origin;
        std::string name;
        std::vector<SetArgument> arguments;
        DistinctKernel *distinct = nullptr; ///< It is set by the first launch.
    };

    /// These two need the lock.
    DistinctKernel *distinctKernelOf(Kernel &kernel);
    std::vector<SetArgument> withObjects(std::vector<SetArgument> arguments) const;

    Recording m_recording;
    LaunchTimer m_timer;
    std::mutex m_mutex;
    std::unordered_set<cl_mem> m_memories;
    std::unordered_map<cl_sampler, std::string> m_samplers;
    std::unordered_set<cl_event> m_openUserEvents;
    std::unordered_set<cl_command_queue> m_queuesWithAddedProfiling;
    std::unordered_map<cl_program, std::shared_ptr<const Origin>> m_programs;
    std::unordered_map<cl_kernel, Kernel> m_kernels;
    std::map<std::pair<std::string, std::string>, DistinctKernel> m_distinct;
};

} // namespace kernelpad::capture
