#pragma once

#include "core/helpers/simulator/Oclgrind.h"
#include "core/model/Trace.h"

namespace kernelpad::tracer {

/// The floating-point operations of an instruction, as the source spells them: one for each component of + - * / and of
/// a mathematical function, and two for a multiply-add. Negating, comparing, rounding and converting are none.
std::uint32_t flopsOf(const llvm::Instruction &instruction, const std::string &builtIn);

Operation operationOf(const llvm::Instruction &instruction, const std::string &builtIn);

/// 1 for a scalar.
inline std::uint32_t lanesOf(const llvm::Type *type)
{
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : 1;
}

} // namespace kernelpad::tracer
