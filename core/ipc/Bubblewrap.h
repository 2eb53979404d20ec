#pragma once

#include "core/ipc/HelperCommand.h"
#include "core/model/DeviceInfo.h"

#include <stop_token>

namespace kernelpad::protocol {

/// The same command inside bubblewrap. It then has no network, sees no other process, and can write only to a small
/// /tmp of its own. It sees the system's programs and libraries, the helpers and the drivers of `devices`, but nothing
/// in `secrets` or in the home folder, wherever those lie. Throws if bubblewrap is missing or cannot start the helper.
HelperCommand sandboxed(HelperCommand command, const std::vector<DeviceInfo> &devices,
                        std::vector<std::filesystem::path> secrets, const std::stop_token &stop);

} // namespace kernelpad::protocol
