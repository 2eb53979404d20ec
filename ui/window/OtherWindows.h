#pragma once

#include <filesystem>
#include <vector>

namespace kernelpad {

/// Opens a window in a process of its own, so that no project can disturb another. `file` may be empty.
void startWindow(const std::filesystem::path &file, const std::string &device = {},
                 const std::vector<std::string> &remotes = {});

} // namespace kernelpad
