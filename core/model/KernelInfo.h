#pragma once

#include "core/model/ImageFormat.h"
#include "core/model/TypeLayout.h"

namespace kernelpad {

enum class AddressSpace { Private, Global, Constant, Local };

std::string_view nameOf(AddressSpace space);

/// What a kernel may do with an image or a pipe.
enum class Access { None, Read, Write, ReadWrite };

/// How the source declares an argument. CUDA's host code hands some things to a kernel beside its parameters, and
/// those count as further arguments.
enum class Declared {
    WithAddressSpace, ///< A parameter in OpenCL C.
    Plainly,          ///< A parameter in CUDA.
    AsVariable,       ///< A `__device__` or `__constant__` variable.
    AsSharedArray,    ///< An `extern __shared__` array.
};

/// One argument of a kernel, as the driver reports it.
struct ArgumentInfo
{
    std::string name;
    std::string typeName; ///< As written, without qualifiers: "float*", "real*", "uint4".
    AddressSpace space = AddressSpace::Private;
    bool isConst = false;
    Access access = Access::None;
    std::vector<ImageFormat> imageFormats; ///< The formats that the device lists for an image of this kind and access.

    /// For a named type, the analyzer gives the layout of the value or of what it points to. If it cannot,
    /// `layoutProblem` says why.
    std::optional<TypeLayout> layout;
    std::string layoutProblem;

    Declared declared = Declared::WithAddressSpace;
    /// These three describe a variable: its name with its namespaces, its size, and its value unless the project gives
    /// one.
    std::string symbol;
    std::uint64_t variableBytes = 0;
    std::string usualValue;

    bool isPointer() const { return typeName.ends_with('*'); }
    bool isBuffer() const { return isPointer() && space != AddressSpace::Local; }
    /// 1 to 3 for an image that can be bound, and otherwise 0.
    std::size_t imageDimensions() const;
    bool isImage() const { return imageDimensions() > 0; }
    bool isBufferImage() const { return plainName() == "image1d_buffer_t"; }
    bool isSampler() const { return plainName() == "sampler_t"; }
    bool isValue() const { return !isPointer() && !isImage() && !isSampler(); }
    /// Whether a value that was given for this argument could also suit the other.
    bool isSameKind(const ArgumentInfo &other) const;
    /// Whether it has contents that can be filled, viewed and saved.
    bool holdsData() const { return isBuffer() || isImage(); }
    bool isWritable() const;
    /// "pipes" or "image arrays" for a kind of argument that cannot be bound; otherwise empty.
    std::string_view unsupportedKind() const;

    /// Whether only the source can tell what the type is.
    bool hasNamedType() const;
    /// The type of the value, or of what it points to, if that is built in.
    std::optional<ElementType> builtInElement() const;
    /// As builtInElement(), but also a named type whose layout is known and holds numbers.
    std::optional<ElementType> element() const;
    /// "global const float*"
    std::string declaration() const;
    bool operator==(const ArgumentInfo &) const = default;

private:
    /// The name of an opaque type, with any typedef resolved.
    const std::string &plainName() const;
};

/// "reduce" for "reduce<float, 64>", and for "reduce(int *)", which is one of several kernels of that name.
std::string_view templateNameOf(std::string_view kernel);

struct KernelInfo
{
    std::string name;
    std::vector<ArgumentInfo> arguments;
    std::uint64_t maxGroupSize = 0;               ///< This kernel's limit, which may be less than the device's.
    std::uint64_t localMemory = 0;                ///< Bytes declared in the kernel, without `local` arguments.
    std::vector<std::uint64_t> requiredGroupSize; ///< From `reqd_work_group_size`: three sizes, or none.
    /// The limit that the driver reports, which may be less than `maxGroupSize`.
    std::uint64_t statedGroupSize = 0;
    std::uint64_t preferredMultiple = 0; ///< The driver prefers group sizes that are multiples of this.
    std::uint64_t privateMemory = 0;     ///< Bytes for each work-item.
    bool tellsPrivateMemory = true;
    /// Why the device cannot run the kernel, though it has built it. Only the kernel's name is then known.
    std::string obstacle;
    std::uint32_t obstacleLine = 0; ///< The line of the expanded source that has the obstacle, or 0.
    /// How a driver is asked for a kernel that the analyzer has described. It is empty for any other.
    std::string symbol;
    bool allowsPartialGroups = false;   ///< The local size need not divide the global size.
    std::uint64_t localMemoryLimit = 0; ///< What a group may have in all, if that is not the device's usual limit.

    bool isCuda() const { return !symbol.empty(); }
    const ArgumentInfo *find(std::string_view argument) const;
    std::vector<std::string> argumentNames() const;
    bool operator==(const KernelInfo &) const = default;
};

} // namespace kernelpad
