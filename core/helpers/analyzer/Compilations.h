#pragma once

#include "core/ipc/Messages.h"

namespace kernelpad {

// These keep the last few sources compiled. They throw if clang does not accept the source.
SourceDescription describeSource(const protocol::Analyze &program);
InferredLaunch inferLaunch(const protocol::Infer &request);

Precompiled precompile(const protocol::Precompile &request);
protocol::Analysis layoutsOfCudaArguments(const protocol::Analyze &program);

} // namespace kernelpad
