#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

namespace kernelpad::spir {

/// Gives each generic pointer of a flattened kernel the address space that it always points into, if there is one.
/// A variable that holds such a pointer changes its type too, and so stays visible in the inspector.
void inferAddressSpaces(llvm::Function &kernel);

/// Makes the generic pointers that are left carry their address space in their two highest bits. Each access through
/// one then chooses among the three spaces. The simulator needs this, because it keeps each space apart.
void tagGenericPointers(llvm::Function &kernel);

} // namespace kernelpad::spir
