#pragma once

#include <filesystem>

namespace kernelpad {

/// The unpacked archive that this program runs from, which brings its own drivers and compilers. Its folders are named
/// as those in `/usr` are. The path is empty for any other installation.
std::filesystem::path portableFolder();
/// The programs that the archive brings, such as the linker. It is empty likewise.
std::filesystem::path portableTools();

} // namespace kernelpad
