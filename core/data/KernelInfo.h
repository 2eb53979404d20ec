#pragma once

#include "core/data/ElementType.h"

namespace kernelpad {

enum class AddressSpace { Private, Global, Constant, Local };

std::string_view nameOf(AddressSpace space);

/// One argument of a kernel, as the driver reports it.
struct ArgumentInfo
{
    std::string name;
    std::string typeName; ///< As written, without qualifiers: "float*", "real*", "uint4".
    AddressSpace space = AddressSpace::Private;
    bool isConst = false;

    bool isPointer() const { return typeName.ends_with('*'); }
    bool isBuffer() const { return isPointer() && space != AddressSpace::Local; }
    bool isWritable() const { return isBuffer() && space == AddressSpace::Global && !isConst; }
    /// The type of the value, or of what it points to, if that is built in.
    std::optional<ElementType> element() const;
    /// "global const float*"
    std::string declaration() const;
    bool operator==(const ArgumentInfo &) const = default;
};

struct KernelInfo
{
    std::string name;
    std::vector<ArgumentInfo> arguments;
    std::uint64_t maxGroupSize = 0;               ///< For this kernel; may be less than the device's.
    std::uint64_t localMemory = 0;                ///< Bytes declared in the kernel, without `local` arguments.
    std::vector<std::uint64_t> requiredGroupSize; ///< From `reqd_work_group_size`: three sizes, or none.

    const ArgumentInfo *find(std::string_view argument) const;
    std::vector<std::string> argumentNames() const;
    bool operator==(const KernelInfo &) const = default;
};

} // namespace kernelpad
