#pragma once

#include "core/features/tune/Tuning.h"

// The T4 format, in which Kernel Tuner and KTT keep the results of a search.
namespace kernelpad {

/// Reads a file that is plain or compressed with gzip. Its trials are Verified, with a time, or Failed. Throws if it is
/// no T4 file.
Tuning readT4(const std::filesystem::path &path, const std::stop_token &stop);

std::string t4TextOf(const Tuning &tuning);

} // namespace kernelpad
