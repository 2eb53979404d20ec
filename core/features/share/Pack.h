#pragma once

#include "core/engine/FeatureJob.h"

// A pack is a zip archive that holds a project with its sources, data and history.
namespace kernelpad {

constexpr std::string_view packEnding = ".kpack";

bool isPackPath(const std::filesystem::path &path);

struct PackContents
{
    std::vector<std::string> names;
};

/// Writes the pack. It needs no device.
struct PackRequest : LaunchRequest
{
    using Result = PackContents;
    static constexpr auto name = "pack";

    std::filesystem::path file;
};

void execute(const JobScope<PackRequest> &context);

/// Makes `folder`, which must not exist, and returns the project file in it. Nothing is left behind if this throws,
/// which it does if a name in the pack or a path in one of its projects leads outside the folder.
std::filesystem::path unpack(const std::filesystem::path &pack, const std::filesystem::path &folder,
                             const std::stop_token &stop = {});

/// A new folder beside the pack, which is named after it.
std::filesystem::path folderToUnpack(const std::filesystem::path &pack);

} // namespace kernelpad
