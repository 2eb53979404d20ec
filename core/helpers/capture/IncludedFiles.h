#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace kernelpad::capture {

/// The files that a source's `#include` lines can name, as they are now, by their absolute paths. A program may change
/// or delete them once it has built the source. A name that a macro gives is missed.
std::map<std::filesystem::path, std::string> includedFiles(const std::string &source, const std::string &options);

} // namespace kernelpad::capture
