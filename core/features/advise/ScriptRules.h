#pragma once

#include "core/features/advise/Advice.h"

namespace kernelpad {

/// What a host script loses between its kernels.
std::vector<AdviceItem> adviceForScript(const Profile &profile);

/// The total of the kernel that takes the most time in the script's steady run. Its name is empty if there is none.
Command longestKernelOf(const Profile &profile);

} // namespace kernelpad
