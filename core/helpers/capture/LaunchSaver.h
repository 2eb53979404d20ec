#pragma once

#include "core/helpers/capture/Driver.h"
#include "core/helpers/capture/Recording.h"

#include <array>
#include <span>

namespace kernelpad::capture {

/// What the program has last given one of a kernel's arguments.
struct SetArgument
{
    enum class Kind { Unset, Bytes, Size, SharedPointer };

    Kind kind = Kind::Unset;
    std::string bytes;
    std::size_t size = 0;
    /// These two are filled in for a launch that is saved, if the bytes are the handle of a live object.
    cl_mem memory = nullptr;
    std::string sampler;
};

/// The arguments of clEnqueueNDRangeKernel, apart from the kernel and its event.
struct Enqueueing
{
    cl_command_queue queue = nullptr;
    cl_uint dimensions = 0;
    const std::size_t *offset = nullptr;
    const std::size_t *global = nullptr;
    const std::size_t *local = nullptr;
    std::span<const cl_event> waits;
};

/// Saves one launch in a folder of its own. It waits for the device, and never throws: what goes wrong becomes the
/// launch's obstacle.
class LaunchSaver
{
public:
    LaunchSaver(const Recording &recording, const RecordedKernel &kernel, std::uint64_t number,
                const Enqueueing &launch);

    void saveInputs(std::vector<SetArgument> arguments);
    void saveOutputs(cl_event launched);
    /// Removes what was saved. Without a reason, the launch counts as one that was never made.
    void giveUp(const std::string &reason);

private:
    /// A buffer or an image that the launch uses.
    struct Memory
    {
        std::size_t index = 0;
        cl_mem handle = nullptr;
        cl_mem whole = nullptr; ///< The buffer that it is a part of, or else the same handle.
        std::size_t offset = 0;
        std::size_t size = 0;
        cl_mem_flags flags = 0;
        std::array<std::size_t, 3> region{}; ///< All zeros for a buffer.
        std::size_t inputHash = 0;
    };

    void describe(std::size_t index, const SetArgument &argument);
    void describeImage(Memory &memory, cl_mem_object_type type) const;
    std::filesystem::path fileOf(const Memory &memory, const char *folder) const;
    void saveOutput(const Memory &memory);
    std::string contentsOf(const Memory &memory, std::span<const cl_event> waits) const;

    const Recording &m_recording;
    const RecordedKernel &m_kernel;
    const Enqueueing &m_launch;
    std::filesystem::path m_folder;
    std::vector<Memory> m_memories;
    std::uint64_t m_reserved = 0;
    bool m_hasGivenUp = false;
};

} // namespace kernelpad::capture
