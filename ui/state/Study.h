#pragma once

namespace kernelpad {

/// The window's commands that a feature carries out, as opposed to Build and Run.
enum class Study { Profile, Scaling, Tuning, Ceilings, CompiledCode, Advice, Check, Replay, Export, Pack, Report };

} // namespace kernelpad
