#pragma once

#include "core/data/Scalar.h"

#include <vector>

namespace kernelpad {

/// One scalar inside an element: the element itself, or a component of a vector.
struct Lane
{
    std::string name; ///< "x" or "s5"; empty for a scalar.
    ScalarType type = ScalarType::Float;
    std::size_t offset = 0; ///< In bytes.

    bool operator==(const Lane &) const = default;
};

/// The layout of a buffer's element or of a value. Bytes that no lane covers are padding.
struct ElementType
{
    std::string name;
    std::size_t size = 0; ///< In bytes, with padding.
    std::vector<Lane> lanes;

    /// A built-in scalar or vector type, in any of the spellings that drivers use.
    static std::optional<ElementType> builtIn(std::string_view name);
    static ElementType of(ScalarType type, std::size_t width = 1);

    /// Finds a lane by name. Vectors answer to both "y" and "s1".
    std::optional<std::size_t> laneNamed(std::string_view laneName) const;
    bool operator==(const ElementType &) const = default;
};

} // namespace kernelpad
