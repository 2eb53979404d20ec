#pragma once

#include "core/helpers/analyzer/lowering/CompiledSource.h"
#include "core/model/Inference.h"

namespace kernelpad::inference {

/// Works out what the question leaves open. `text` is what was compiled, with the `defines` of the options. Throws if
/// the kernel is not the one that the question describes, or is too long.
InferredLaunch inferLaunch(CompiledSource &source, std::string_view text, const LaunchQuestion &question,
                           std::map<std::string, std::string> defines);

} // namespace kernelpad::inference
