#pragma once

#include "core/languages/Language.h"

namespace kernelpad {

const Language &cudaLanguage();

/// Whether these are the options of an expanded CUDA source.
bool isCuda(std::string_view options);

/// The macros that every CUDA compiler defines, and those of the options. `architecture` is such as 900 for an H100.
std::map<std::string, std::string> cudaMacros(int architecture, std::string_view options = {});
/// What `__CUDA_ARCH__` is where no NVIDIA GPU runs the kernel.
constexpr int imitatedArchitecture = 750;

/// An expanded source has this in front of the name of each header that is not among the user's files.
constexpr std::string_view headerPragma = "#pragma kernelpad header ";
/// Whether the expanded source asks for one of these headers, whose names are separated by spaces.
bool asksForHeader(std::string_view source, std::string_view names);
/// The headers that bring `half` with them.
constexpr std::string_view halfHeaders = "cuda_fp16.h cuda_bf16.h mma.h cublas_v2.h cublasLt.h cudnn.h";

} // namespace kernelpad
