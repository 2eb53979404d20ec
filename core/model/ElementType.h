#pragma once

#include "core/model/Scalar.h"

#include <vector>

namespace kernelpad {

/// One scalar inside an element: the element itself, a component of a vector, or a flattened field of a struct.
struct Lane
{
    std::string name; ///< "x", "s5" or "path[2].y"; empty for a scalar.
    ScalarType type = ScalarType::Float;
    std::size_t offset = 0; ///< In bytes.

    /// The outermost field that it is part of: "path" for "path[2].y".
    std::string_view field() const { return std::string_view(name).substr(0, name.find_first_of(".[")); }
    /// What follows an element to name the lane: ".y", "[2]" or nothing.
    std::string suffix() const { return name.empty() || name[0] == '[' ? name : "." + name; }

    bool operator==(const Lane &) const = default;
};

/// "path.y" for "path[2].y".
std::string withoutIndexes(std::string_view path);

/// The layout of a buffer's element or of a value. Bytes that no lane covers are padding.
struct ElementType
{
    std::string name;
    std::size_t size = 0; ///< In bytes, with padding.
    std::vector<Lane> lanes;
    bool isRecord = false;     ///< A struct, a union or an array.
    bool isNormalized = false; ///< A pixel whose integers stand for fractions of their largest value.

    /// A built-in scalar or vector type, in any of the spellings that drivers use.
    static std::optional<ElementType> builtIn(std::string_view name);
    static ElementType of(ScalarType type, std::size_t width = 1);

    /// Finds a lane by name. Vectors answer to both "y" and "s1", and pixels to both "g" and "y".
    std::optional<std::size_t> laneNamed(std::string_view laneName) const;
    /// A text that is equal for equal types, for use in cache keys.
    std::string key() const;

    bool operator==(const ElementType &) const = default;
};

} // namespace kernelpad
