#pragma once

#include "core/helpers/simulator/Oclgrind.h"

// Oclgrind 21.10 computes some built-in functions wrongly, and lacks others. These files put right ones in their place.
namespace kernelpad::tracer {

/// One call of a built-in function.
struct BuiltInCall
{
    oclgrind::WorkItem &item;
    const llvm::CallInst &instruction;
    const std::string &name;
    const std::string &overload; ///< The mangled types of the parameters.
    oclgrind::TypedValue &result;
    const oclgrind::BuiltinFunction &original;

    oclgrind::TypedValue operand(unsigned index) const { return item.getOperand(instruction.getArgOperand(index)); }
    /// The memory that a pointer among the operands points into.
    oclgrind::Memory &memoryOf(unsigned index) const;
    /// The letter that stands for the first parameter's scalar type.
    char typeLetter() const { return overload.at(overload.starts_with("Dv") ? overload.find('_') + 1 : 0); }
    bool isOfReals() const { return typeLetter() == 'f' || typeLetter() == 'd'; }
    bool isSigned() const { return std::string_view("casil").find(typeLetter()) != std::string_view::npos; }

    /// Reads one lane of an operand. A scalar operand gives its value for every lane.
    double real(unsigned index, unsigned lane) const;
    __extension__ using Integer = __int128;
    Integer integer(unsigned index, unsigned lane, bool hasSign) const;
    Integer integer(unsigned index, unsigned lane) const { return integer(index, lane, isSigned()); }
    /// Clamps `value` to the range that a lane of the result can hold.
    Integer saturated(Integer value, bool hasSign) const;

    void setInteger(Integer value, unsigned lane) const { result.setUInt(static_cast<std::uint64_t>(value), lane); }
    /// Leaves the call to Oclgrind's own function.
    void forward() const { original.func(&item, &instruction, name, overload, result, original.op); }
};

using BuiltIn = std::function<void(const BuiltInCall &)>;

/// Installs `function` for each of the space-separated names. A name that ends in `*` stands for all names with that
/// prefix.
void replaceBuiltIns(std::string_view names, const BuiltIn &function);

void mendIntegerFunctions();
void mendRealFunctions();
void mendConversions();
/// What CUDA and the later versions of OpenCL C need beyond warps.
void addLaterFunctions();

} // namespace kernelpad::tracer
