#pragma once

#include "core/model/Bytes.h"
#include "core/model/ImageFormat.h"
#include "core/model/KernelInfo.h"
#include "core/model/Script.h"
#include "core/model/Timeline.h"

#include <string>

namespace kernelpad {

/// The two byte values that fill `noinit` buffers. A cell was never written if it still holds the fill after a run with
/// each of them.
constexpr std::byte firstPoison{0xCD};
constexpr std::byte secondPoison{0x5A};

struct ImageDescription
{
    ImageFormat format;
    std::vector<std::uint64_t> shape; ///< Slowest dimension first; empty if the argument is not an image.
    bool isFromBuffer = false;
    bool isRead = false;
    bool isWritten = false;
};

/// An argument as the device needs it.
struct LaunchArgument
{
    std::string name;
    Binding binding = Binding::Value;
    BytesPtr bytes;                ///< The contents of a value or a buffer.
    std::uint64_t elementSize = 1; ///< A buffer's element size, which is used to name the element in a fault.
    bool download = false;         ///< Set for a buffer that the kernel may write.
    std::uint64_t localBytes = 0;
    std::uint32_t aliasOf = 0; ///< For an alias, the position of the argument that owns the buffer.
    ImageDescription image;
    Sampler sampler;
    bool isNoInit = false; ///< Its contents do not matter, so they need no restoring between samples.
    /// Kept launches share one buffer if their arguments have the same identity. A buffer's place in memory affects the
    /// time, so sharing it makes their times comparable.
    std::string identity;
    Access access = Access::None; ///< Set if the kernel may only read the buffer, or only write it.
    MemoryMode memory = MemoryMode::Device;
    ElementType type; ///< The element type, for a script's buffer.
    /// Lets a CPU device work in `bytes` itself, if that is shared memory. The output is then left there.
    bool mayRunInPlace = false;
};

struct Launch
{
    std::string kernel;
    Range range;
    std::vector<LaunchArgument> arguments;
    Script script; ///< A script, if it exists, takes the place of the kernel and the range.
};

} // namespace kernelpad
