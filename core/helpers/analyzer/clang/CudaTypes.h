#pragma once

#include "core/model/TypeLayout.h"

#include <clang/AST/ASTContext.h>

namespace kernelpad {

/// A vector such as `float4` counts as OpenCL's type of that name, if it has the same size. Throws if the type is not
/// made of numbers.
TypeLayout layoutOfCudaType(const clang::ASTContext &tree, clang::QualType type);
bool holdsPointer(const clang::ASTContext &tree, clang::QualType type);
/// A constant in the value notation. An array becomes a flat list.
std::string notationOf(const clang::APValue &value);

} // namespace kernelpad
