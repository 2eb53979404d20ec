#pragma once

namespace kernelpad {

/// The commands, beside Build and Run, that the window gives to a feature.
enum class Study { Profile, Scaling, Tuning, Ceilings, CompiledCode, Check, Replay, Export };

} // namespace kernelpad
