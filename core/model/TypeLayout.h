#pragma once

#include "core/model/ElementType.h"

#include <cstdint>

namespace kernelpad {

/// A type as the compiler lays it out, or a member of one. Sizes and offsets are in bytes.
struct TypeLayout
{
    enum class Kind {
        BuiltIn,
        Struct,
        Union,
        Array,  ///< Its one member is its first item.
        Void,   ///< Its members are the source's structs and unions, any of which the user may pick.
        Opaque, ///< An image, a sampler or the like.
    };

    Kind kind = Kind::BuiltIn;
    std::string typeName;  ///< As written.
    std::string plainName; ///< The name of a built-in or opaque type, with any typedef resolved.
    std::uint64_t size = 0;
    std::uint64_t alignment = 0;
    std::vector<TypeLayout> members;
    std::string name;         ///< A member's name; empty for an anonymous member.
    std::uint64_t offset = 0; ///< A member's offset within the type that holds it.

    static TypeLayout of(const ElementType &builtIn);

    /// Makes a lane of every scalar. A union gives the member that one of `picks` names, such as "value.f", or else
    /// its largest. Throws if a pick names nothing, or there are no scalars or too many.
    ElementType flattened(const std::vector<std::string> &picks = {}) const;
    /// Every member of a union that flattened() could be told to pick.
    std::vector<std::string> possiblePicks() const;

    bool operator==(const TypeLayout &) const = default;
};

/// A line of a layout's listing: a member, or a run of padding.
struct LayoutRow
{
    std::string name;         ///< The whole path, such as "body.position". Padding has none.
    std::string typeName;     ///< Padding has none.
    std::uint64_t offset = 0; ///< From the start of the outermost type.
    std::uint64_t size = 0;
    int depth = 0;
    bool isLeaf = true; ///< No rows for its members follow.

    bool isPadding() const { return typeName.empty(); }
};

/// Lists each member before the members that it contains. An array of structs lists its first item only.
std::vector<LayoutRow> rowsOf(const TypeLayout &layout);

} // namespace kernelpad
