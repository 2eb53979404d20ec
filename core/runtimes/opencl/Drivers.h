#pragma once

#include <string>
#include <vector>

namespace kernelpad {

/// The OpenCL libraries on this machine, found without loading any: those with an `.icd` file, then Oclgrind and
/// NVIDIA's, which often have none. If OCL_ICD_VENDORS is set, only what it names counts.
std::vector<std::string> findDrivers();

/// Makes the ICD loader load this library and no other. It must come before the process's first OpenCL call.
void useOnlyDriver(const std::string &driver);
/// Throws, with the cause, if the driver's library cannot be loaded. OpenCL's loader does not tell why.
void requireLoadable(const std::string &driver);

} // namespace kernelpad
