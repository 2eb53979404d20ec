#pragma once

#include "core/runtimes/Runtime.h"

namespace kernelpad {

const Runtime &openClRuntime();

} // namespace kernelpad
