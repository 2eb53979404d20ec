#include "core/helpers/simulator/Arithmetic.h"

#include "core/base/Text.h"
#include "core/helpers/simulator/Operations.h"

#include <cmath>

namespace kernelpad::tracer {

namespace {

using Cause = Incident::Cause;
using Opcode = llvm::Instruction;

/// The simulator has no arithmetic on half.
bool holdsReals(const llvm::Value *value)
{
    const llvm::Type *type = value->getType()->getScalarType();
    return type->isFloatTy() || type->isDoubleTy();
}

ScalarType typeOf(const llvm::Value *value, bool isSigned)
{
    const unsigned bits = value->getType()->getScalarSizeInBits();
    if (holdsReals(value))
        return bits == 32 ? ScalarType::Float : ScalarType::Double;
    const std::array types =
        isSigned ? std::array{ScalarType::Char, ScalarType::Short, ScalarType::Int, ScalarType::Long}
                 : std::array{ScalarType::UChar, ScalarType::UShort, ScalarType::UInt, ScalarType::ULong};
    return types[bits <= 8 ? 0 : bits <= 16 ? 1 : bits <= 32 ? 2 : 3];
}

/// LLVM's integers have no sign, but a mangled name tells the type of the first argument: "_Z5mul24Dv4_jS_".
bool takesSigned(const llvm::CallInst &call, const std::string &builtIn)
{
    llvm::StringRef types = call.getCalledFunction()->getName().split(builtIn).second;
    if (types.startswith("Dv"))
        types = types.split('_').second;
    return types.empty() || !llvm::StringRef("htjm").contains(types.front());
}

/// Whether a vector is computed from one that a built-in function gives as unsigned.
bool comesFromUnsignedCall(const llvm::Value &value)
{
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (!instruction || !value.getType()->isVectorTy() || llvm::isa<llvm::LoadInst>(value))
        return false;
    if (const auto *call = llvm::dyn_cast<llvm::CallInst>(instruction)) {
        const llvm::StringRef name = call->getCalledOperand()->getName();
        if (name.contains("vload"))
            return name.endswith("j") || name.endswith("m");
        if (name.contains("abs") || name.contains("upsample") || name.contains("read_imageui"))
            return true;
    }
    return std::ranges::any_of(instruction->operand_values(),
                               [](const llvm::Value *operand) { return comesFromUnsignedCall(*operand); });
}

bool isSignedVector(const llvm::Instruction &instruction, UnsignedVectorUse unsignedVectors)
{
    const unsigned bits = instruction.getType()->getScalarSizeInBits();
    if (!instruction.getType()->isVectorTy() || bits < 32)
        return false;
    return !(bits == 32 ? unsignedVectors.mayHaveUint : unsignedVectors.mayHaveUlong)
           && !comesFromUnsignedCall(instruction);
}

/// These hand on a NaN that is there already, or make one on purpose.
bool onlyMovesValues(const std::string &builtIn)
{
    return builtIn.starts_with("vload") || builtIn.starts_with("read_image") || builtIn.starts_with("atom")
           || isOneOf(builtIn, "nan select bitselect shuffle shuffle2");
}

std::string_view symbolOf(unsigned opcode)
{
    switch (opcode) {
    case Opcode::Add:
    case Opcode::FAdd: return "+";
    case Opcode::Sub:
    case Opcode::FSub: return "-";
    case Opcode::Mul:
    case Opcode::FMul: return "*";
    case Opcode::SDiv:
    case Opcode::FDiv: return "/";
    default: return "%";
    }
}

} // namespace

UnsignedVectorUse UnsignedVectorUse::of(std::string_view source)
{
    const bool mayHideNames = contains(source, "##") || contains(source, "_vector_type");
    const auto mayHave = [&](std::string_view scalar) {
        return mayHideNames || std::ranges::any_of(std::array{2, 3, 4, 8, 16}, [&](int lanes) {
                   return contains(source, format("{}{}", scalar, lanes));
               });
    };
    return {mayHave("uint"), mayHave("ulong")};
}

Arithmetic::Arithmetic(const llvm::Instruction &instruction, const std::string &builtIn,
                       UnsignedVectorUse unsignedVectors)
    : m_instruction(&instruction)
    , m_builtIn(builtIn)
    , m_operandCount(instruction.getNumOperands() - (builtIn.empty() ? 0 : 1))
    , m_type(typeOf(&instruction, instruction.getOpcode() != Opcode::FPToUI))
    , m_mixesLanes(isOneOf(builtIn, "cross normalize fast_normalize"))
{
    const unsigned opcode = instruction.getOpcode();
    if (isOneOf(builtIn, "mul24 mad24") || builtIn.starts_with("convert_"))
        m_takesSigned = takesSigned(llvm::cast<llvm::CallInst>(instruction), builtIn);

    if (opcode == Opcode::SDiv || opcode == Opcode::SRem
        || ((opcode == Opcode::Add || opcode == Opcode::Sub || opcode == Opcode::Mul)
            && (instruction.hasNoSignedWrap() || isSignedVector(instruction, unsignedVectors))))
        m_cause = Cause::Overflow;
    else if (isOneOf(builtIn, "mul24 mad24"))
        m_cause = Cause::Beyond24Bits;
    else if (builtIn.starts_with("convert_"))
        learnConversion(builtIn);
    else if (opcode == Opcode::FPToSI || opcode == Opcode::FPToUI || opcode == Opcode::FPTrunc)
        m_cause = holdsReals(instruction.getOperand(0)) && !instruction.getType()->getScalarType()->isHalfTy()
                      ? Cause::Conversion
                      : m_cause;
    else if (holdsReals(&instruction) && (instruction.isBinaryOp() || (!builtIn.empty() && !onlyMovesValues(builtIn))))
        m_cause = Cause::NotANumber;
}

void Arithmetic::learnConversion(std::string_view name)
{
    const llvm::Value *from = m_instruction->getOperand(0);
    const llvm::Type *to = m_instruction->getType();
    m_type = typeOf(m_instruction, !name.starts_with("convert_u"));
    m_rounding = name.ends_with("_rte")   ? Rounding::Even
                 : name.ends_with("_rtp") ? Rounding::Up
                 : name.ends_with("_rtn") ? Rounding::Down
                                          : Rounding::Zero;
    // Between integers of one size, it is the usual way to look at the same bits with another sign.
    const bool narrows = to->getScalarSizeInBits() < from->getType()->getScalarSizeInBits();
    const bool canMiss = to->isIntOrIntVectorTy()
                             ? holdsReals(from) || (narrows && from->getType()->isIntOrIntVectorTy())
                             : narrows && holdsReals(from) && holdsReals(m_instruction);
    if (canMiss && !contains(name, "_sat"))
        m_cause = Cause::Conversion;
}

bool Arithmetic::overflows(const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result, unsigned lane) const
{
    __extension__ using Wide = __int128;
    const unsigned opcode = m_instruction->getOpcode();
    const Wide b = operand(workItem, 1).getSInt(lane);
    const bool divides = opcode == Opcode::SDiv || opcode == Opcode::SRem;
    if (divides && b != -1)
        return false;
    const Wide a = operand(workItem, 0).getSInt(lane);
    const Wide exact = divides ? -a : opcode == Opcode::Add ? a + b : opcode == Opcode::Sub ? a - b : a * b;
    const Wide limit = Wide{1} << (8 * result.size - 1);
    return exact < -limit || exact >= limit;
}

bool Arithmetic::exceeds24Bits(const oclgrind::TypedValue &value, unsigned lane) const
{
    return (m_takesSigned ? std::uint64_t(value.getSInt(lane) + (1 << 23)) : value.getUInt(lane)) >= 1 << 24;
}

bool Arithmetic::fits(const oclgrind::TypedValue &value, unsigned lane) const
{
    // An integer that a double rounds is far outside any narrower type.
    double number = holdsReals(m_instruction->getOperand(0)) ? value.getFloat(lane)
                    : m_takesSigned                          ? double(value.getSInt(lane))
                                                             : double(value.getUInt(lane));
    if (m_type == ScalarType::Float)
        return !std::isfinite(number) || std::abs(number) < 0x1.ffffffp127;
    number = m_rounding == Rounding::Even   ? std::nearbyint(number)
             : m_rounding == Rounding::Up   ? std::ceil(number)
             : m_rounding == Rounding::Down ? std::floor(number)
                                            : std::trunc(number);
    return withType(m_type, [number]<typename T>(T) {
        if constexpr (isReal<T>)
            return true;
        else
            return number >= double(std::numeric_limits<T>::min())
                   && number < double(std::numeric_limits<T>::max()) + 1;
    });
}

bool Arithmetic::isGivenNan(const oclgrind::WorkItem &workItem, unsigned lane) const
{
    for (unsigned index = 0; index < m_operandCount; ++index) {
        if (!holdsReals(m_instruction->getOperand(index)))
            continue;
        const oclgrind::TypedValue value = operand(workItem, index);
        const bool isAlike = !m_mixesLanes && value.num == lanesOf(m_instruction->getType());
        for (unsigned at = 0; at < value.num; ++at) {
            if ((at == lane || !isAlike) && std::isnan(value.getFloat(at)))
                return true;
        }
    }
    return false;
}

std::optional<unsigned> Arithmetic::failingLane(const oclgrind::WorkItem &workItem,
                                                const oclgrind::TypedValue &result) const
{
    for (unsigned lane = 0; lane < result.num; ++lane) {
        const bool fails = m_cause == Cause::NotANumber
                               ? std::isnan(result.getFloat(lane)) && !isGivenNan(workItem, lane)
                           : m_cause == Cause::Overflow ? overflows(workItem, result, lane)
                           : m_cause == Cause::Conversion
                               ? !fits(operand(workItem, 0), lane)
                               : exceeds24Bits(operand(workItem, 0), lane) || exceeds24Bits(operand(workItem, 1), lane);
        if (fails)
            return lane;
    }
    return {};
}

Incident Arithmetic::incident() const
{
    return {.cause = m_cause,
            .offset = static_cast<std::int64_t>(m_rounding),
            .value = static_cast<std::int64_t>(m_type),
            .limit = lanesOf(m_instruction->getType())};
}

std::string Arithmetic::textOf(const oclgrind::WorkItem &workItem, unsigned lane) const
{
    std::vector<std::string> operands;
    for (unsigned index = 0; index < m_operandCount; ++index) {
        const llvm::Value *source = m_instruction->getOperand(index);
        const oclgrind::TypedValue value = operand(workItem, index);
        const unsigned at = lane < value.num ? lane : 0;
        operands.push_back(holdsReals(source) ? formatNumber(value.getFloat(at), typeOf(source, true))
                           : !source->getType()->isIntOrIntVectorTy() ? "…"
                           : m_takesSigned                            ? std::to_string(value.getSInt(at))
                                                                      : std::to_string(value.getUInt(at)));
    }
    if (m_cause == Cause::Conversion)
        return operands[0];
    if (m_builtIn == "llvm.fmuladd")
        return format("{} * {} + {}", operands[0], operands[1], operands[2]);
    return m_builtIn.empty() ? format("{} {} {}", operands[0], symbolOf(m_instruction->getOpcode()), operands[1])
                             : format("{}({})", m_builtIn, join(operands, ", "));
}

} // namespace kernelpad::tracer
