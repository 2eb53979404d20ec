#pragma once

namespace kernelpad {

/// Answers requests about sources over the standard input and output, until the other end closes them. Returns the
/// exit code.
int serveAnalyses();

} // namespace kernelpad
