#pragma once

#include "core/languages/BuildOptions.h"
#include "core/languages/LineMap.h"
#include "core/model/HostLaunch.h"

#include <cstdint>

namespace kernelpad {

/// The limit for one source file, and for a source with all of its headers.
constexpr std::uint64_t maxSourceBytes = std::uint64_t{16} * 1024 * 1024;

/// All that a driver gets for a build. It has no paths in it, so it is also the build's cache key.
struct ProgramSource
{
    std::string text;
    std::string options;

    bool operator==(const ProgramSource &) const = default;
};

/// The fileStamp() of each header that was read from the disk, by its canonical path.
using HeaderStamps = std::map<std::filesystem::path, std::string>;

struct Expansion
{
    ProgramSource program;
    LineMap lines;
    HeaderStamps headers;
    std::vector<HostLaunch> launches;
};

/// Puts every included file in place. An include that cannot be followed becomes an `#error`, since it may sit in a
/// dead `#if`. `path` names the source in diagnostics, and quoted includes start from its folder.
Expansion expand(std::string_view source, const std::filesystem::path &path, const BuildOptions &options);

} // namespace kernelpad
