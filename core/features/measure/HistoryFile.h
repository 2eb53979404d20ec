#pragma once

#include "core/features/measure/History.h"

// The `.history` file. Format 2 is an SQLite database, and format 1 was JSON.
namespace kernelpad {

/// Reads a history in either file format. The result is empty if there is no file. Throws if it cannot be read.
History loadHistory(const std::filesystem::path &path, const std::stop_token &stop = {});

/// Changes the history as it is in the file now, in one step that no other process can come between, and returns it.
/// A file of format 1 becomes one of format 2. If this throws, the file holds the same versions as before.
History changeHistory(const std::filesystem::path &path, const std::function<void(History &)> &change);

} // namespace kernelpad
