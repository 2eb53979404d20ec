#pragma once

#include <string>
#include <vector>

// An expanded CUDA source as NVIDIA's compilers take it.
namespace kernelpad {

/// The source with its defines and the toolkit's headers, and with stand-ins for the headers of C and C++. Its lines
/// keep their numbers.
std::string sourceForNvrtc(std::string_view expanded, std::string_view options);
/// The same for a person, without the blank lines where the host code was.
std::string sourceForCuPy(std::string_view expanded, std::string_view options);
/// The source for a person and for nvcc, which has every header. It has no blank lines where the host code was.
std::string sourceForNvcc(std::string_view expanded, std::string_view options);
/// Whether the source uses headers of the toolkit's that the analyzer has no stand-in for.
bool usesMoreOfToolkit(std::string_view expanded);
/// The options that are for the compiler. The defines are not among them.
std::vector<std::string> nvidiaFlagsOf(std::string_view options);

} // namespace kernelpad
