#pragma once

namespace llvm {
class Function;
}

namespace kernelpad::inference {

/// Inlines every call and puts variables into registers. Arithmetic, tests and loops stay as the source has them, so
/// that a loop's test still stands in front of its body. Throws if the kernel grows too long, as by recursion.
void simplify(llvm::Function &kernel);

} // namespace kernelpad::inference
