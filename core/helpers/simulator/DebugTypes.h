#pragma once

#include "core/helpers/simulator/Oclgrind.h"
#include "core/model/Trace.h"

namespace kernelpad::tracer {

/// A variable as its debug information tells it, which may be null. One whose value means nothing to a reader, such as
/// an image, has no lanes.
TracedObject describe(const llvm::DIVariable *variable, AddressSpace space, std::uint64_t size);

/// What the value of an image stands for.
inline const oclgrind::Image &imageIn(const oclgrind::TypedValue &value)
{
    return *static_cast<const oclgrind::Image *>(loadAs<const void *>(reinterpret_cast<const std::byte *>(value.data)));
}

} // namespace kernelpad::tracer
