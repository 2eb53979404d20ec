#pragma once

#include <string_view>

namespace kernelpad::inference {

/// The text of clang's `opencl-c-base.h`. It is part of the program, which then needs no files beside it on a server.
std::string_view openClBaseHeader();

} // namespace kernelpad::inference
