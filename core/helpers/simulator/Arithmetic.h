#pragma once

#include "core/helpers/simulator/Oclgrind.h"
#include "core/model/Trace.h"

namespace kernelpad::tracer {

/// Which unsigned vector types a source may use. Clang marks no operation on vectors as signed, and `as_uint4` leaves
/// no trace in the code. So a vector is known to be signed only if the source never names the matching unsigned type.
struct UnsignedVectorUse
{
    bool mayHaveUint = true;
    bool mayHaveUlong = true;

    static UnsignedVectorUse of(std::string_view source);
};

/// What can go wrong with an instruction's numbers.
class Arithmetic
{
public:
    Arithmetic() = default;
    /// `builtIn` is the name of the built-in function that the instruction calls, if any.
    Arithmetic(const llvm::Instruction &instruction, const std::string &builtIn, UnsignedVectorUse unsignedVectors);

    bool canFail() const { return m_cause != Incident::Cause::Reported; }
    /// The first component in which the operation has gone wrong, if any.
    std::optional<unsigned> failingLane(const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result) const;
    /// The incident for a failure. The caller fills in its party and its text.
    Incident incident() const;
    /// The operation with the operands of that component: "3 * 827370449" or "sqrt(-1)".
    std::string textOf(const oclgrind::WorkItem &workItem, unsigned lane) const;

private:
    enum class Rounding : std::uint8_t { Zero, Even, Up, Down };

    void learnConversion(std::string_view name);
    oclgrind::TypedValue operand(const oclgrind::WorkItem &workItem, unsigned index) const
    {
        return workItem.getOperand(m_instruction->getOperand(index));
    }
    bool overflows(const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result, unsigned lane) const;
    bool exceeds24Bits(const oclgrind::TypedValue &value, unsigned lane) const;
    bool fits(const oclgrind::TypedValue &value, unsigned lane) const;
    bool isGivenNan(const oclgrind::WorkItem &workItem, unsigned lane) const;

    const llvm::Instruction *m_instruction = nullptr;
    std::string m_builtIn;
    unsigned m_operandCount = 0;
    Incident::Cause m_cause = Incident::Cause::Reported;
    ScalarType m_type = ScalarType::Int; ///< The type of the result.
    Rounding m_rounding = Rounding::Zero;
    bool m_takesSigned = true;
    bool m_mixesLanes = false;
};

} // namespace kernelpad::tracer
