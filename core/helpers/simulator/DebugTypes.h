#pragma once

#include "core/helpers/simulator/Oclgrind.h"
#include "core/model/Trace.h"

namespace kernelpad::tracer {

/// Describes a variable from its debug information. `variable` may be null. A variable whose value means nothing to a
/// reader, such as an image, gets no lanes.
TracedObject describe(const llvm::DIVariable *variable, AddressSpace space, std::uint64_t size);

/// The image that a value of an image type refers to.
inline const oclgrind::Image &imageIn(const oclgrind::TypedValue &value)
{
    return *static_cast<const oclgrind::Image *>(loadAs<const void *>(reinterpret_cast<const std::byte *>(value.data)));
}

} // namespace kernelpad::tracer
