#pragma once

#include <string_view>

// The texts that clang reads before a source. They are part of the program, so it needs no files beside it.
namespace kernelpad::headers {

/// Clang's own opencl-c-base.h.
std::string_view openClBase();
/// Each of these is the file of that name in this folder.
std::string_view cuda();
std::string_view half();
std::string_view groups();
std::string_view collectives();
std::string_view atomics();
std::string_view scheduler();

} // namespace kernelpad::headers
