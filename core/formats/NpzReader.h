#pragma once

#include "core/formats/DataFile.h"

// NumPy's `.npz` files, which are zip archives of `.npy` files.
namespace kernelpad {

bool isNpzPath(const std::filesystem::path &path);
std::vector<std::string> arraysInNpz(const std::filesystem::path &path);

/// The bytes of one array's `.npy` file. If `array` is empty, that is the only array, or else the one that is named
/// `usual`.
std::string npyInNpz(const std::filesystem::path &path, const std::string &array, const std::string &usual,
                     const std::stop_token &stop = {});

} // namespace kernelpad
