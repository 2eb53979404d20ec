#pragma once

#include "core/model/Buffer.h"
#include "core/model/KernelInfo.h"

#include <array>

namespace kernelpad {

/// One of Oclgrind's `.sim` files. Its arguments have no names and often no types, so only a kernel gives them a
/// meaning.
struct SimFile
{
    struct Argument
    {
        enum class Form { List, Fill, Range, NoInit, Null };

        int line = 0;
        std::uint64_t size = 0; ///< In bytes.
        std::optional<ScalarType> type;
        Form form = Form::List;
        /// The listed values, the one value to fill with, or a range's start, step and end.
        std::vector<std::string> values;
        bool isHex = false;
        bool isDumped = false;
        Access access = Access::None;

        /// The entry of `values` at `index`. Throws unless it is a number of that type.
        Number valueAt(std::size_t index, ScalarType as) const;
        /// Throws unless the values make exactly `size` bytes of that type.
        void checkCount(ScalarType as) const;
        /// The first `count` bytes, of a list, a fill or a range that has passed checkCount().
        std::vector<std::byte> bytes(ScalarType as, std::uint64_t count) const;
    };

    std::string name; ///< The file's name, for messages.
    std::string source;
    std::string kernel;
    std::string options; ///< The compiler's options, from a comment `# ARGS: --build-options …`.
    std::array<std::uint64_t, 3> global{};
    std::array<std::uint64_t, 3> local{};
    std::vector<Argument> arguments;

    /// Throws, with the line, unless it is well formed.
    static SimFile parse(std::string_view text, const std::string &name);
};

} // namespace kernelpad
