#pragma once

namespace kernelpad {

/// Serves the requests that come over the standard input and output, and ends the process when they close.
[[noreturn]] void serveRequests();

} // namespace kernelpad
