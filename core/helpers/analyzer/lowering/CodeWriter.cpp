#include "core/helpers/analyzer/lowering/CodeWriter.h"

#include "core/base/Outcome.h"

#include <bit>

namespace kernelpad::inference {

Register CodeWriter::emit(Instruction instruction)
{
    constexpr std::size_t mostInstructions = 300'000;
    if (code.instructions.size() >= mostInstructions)
        fail(Status::Refused, "the kernel has more than {} operations", formatCount(mostInstructions));
    instruction.place = place;
    instruction.block = instruction.op <= Op::Address ? 0 : block;
    const auto result = static_cast<Register>(code.instructions.size());
    code.instructions.push_back(instruction);
    if (instruction.op > Op::Phi)
        code.blocks[block].steps.push_back(result);
    return result;
}

Register CodeWriter::integer(std::int64_t value)
{
    Register &known = m_constants[{Op::Constant, value}];
    return known = known != 0 || value == 0 ? known : emit({.constant = value});
}

Register CodeWriter::real(double value)
{
    return integer(std::bit_cast<std::int64_t>(value));
}

Register CodeWriter::addressOf(std::size_t object)
{
    Register &known = m_constants[{Op::Address, object}];
    return known = known != 0 ? known : emit({.op = Op::Address, .constant = static_cast<std::int64_t>(object)});
}

Register CodeWriter::plus(Register a, Register b)
{
    return b == 0 ? a : emit({Op::Add, a, b});
}

Register CodeWriter::times(Register a, std::int64_t factor)
{
    if (code[a].op == Op::Constant)
        return integer(static_cast<std::int64_t>(static_cast<std::uint64_t>(code[a].constant) * factor));
    return factor == 1 ? a : emit({Op::Multiply, a, integer(factor)});
}

Register CodeWriter::resized(Register value, std::uint8_t from, std::uint8_t to, bool isUnsigned)
{
    if (from == to || (from < to && !isUnsigned))
        return value;
    return emit({.op = Op::Resize, .a = value, .constant = from, .bits = to, .isUnsigned = isUnsigned});
}

Lanes CodeWriter::each(Op op, const Lanes &like, const Lanes &a, const Lanes &b, bool isUnsigned)
{
    Lanes result = like;
    for (std::size_t lane = 0; lane < like.size(); ++lane)
        result.registers[lane] = emit({op, a[lane], b[lane], 0, 0, a.bits, a.isReal, isUnsigned});
    return result;
}

Lanes CodeWriter::select(const Lanes &condition, const Lanes &yes, const Lanes &no)
{
    Lanes result = yes.size() >= no.size() ? yes : no;
    for (std::size_t lane = 0; lane < result.size(); ++lane)
        result.registers[lane] = emit({Op::Select, condition[lane], yes[lane], no[lane], 0, yes.bits, yes.isReal});
    return result;
}

Lanes CodeWriter::converted(const Lanes &value, const Lanes &like, bool isUnsigned)
{
    Lanes result = like;
    for (std::size_t lane = 0; lane < like.size(); ++lane) {
        if (value.isReal == like.isReal)
            result.registers[lane] =
                like.isReal ? value[lane] : resized(value[lane], value.bits, like.bits, isUnsigned);
        else
            result.registers[lane] = emit({like.isReal ? Op::ToReal : Op::ToInteger, value[lane], 0, 0, value.bits,
                                           like.bits, like.isReal, isUnsigned});
    }
    return result;
}

Lanes CodeWriter::reinterpreted(const Lanes &value, const Lanes &like)
{
    if (value.bits == like.bits && value.isReal == like.isReal && value.size() == like.size())
        return value;
    const Lanes raw = value.isReal ? each(Op::BitsOfReal, value, value) : value;
    Lanes result = like;
    for (std::size_t lane = 0; lane < like.size(); ++lane) {
        const std::size_t start = lane * like.bits;
        Register bits = raw[start / raw.bits];
        if (raw.bits > like.bits) {
            const Register shift = integer(static_cast<std::int64_t>(start % raw.bits));
            bits = resized(emit({Op::ShiftRight, bits, shift}), raw.bits, like.bits, true);
        } else if (raw.bits < like.bits) {
            bits = 0;
            for (std::size_t at = 0; at < like.bits; at += raw.bits) {
                const Register part = resized(raw[(start + at) / raw.bits], raw.bits, like.bits, true);
                const Register moved = emit({Op::ShiftLeft, part, integer(static_cast<std::int64_t>(at))});
                bits = emit({.op = Op::Or, .a = bits, .b = moved, .bits = like.bits});
            }
        }
        result.registers[lane] =
            like.isReal ? emit({.op = Op::RealFromBits, .a = bits, .bits = like.bits, .isReal = true}) : bits;
    }
    return result;
}

Lanes CodeWriter::load(Register address, const Lanes &like)
{
    Lanes result = like;
    for (std::int64_t lane = 0; lane < std::ssize(like); ++lane) {
        result.registers[lane] = emit({Op::Load, plus(address, integer(lane * like.laneBytes())), 0, 0,
                                       lane == 0 ? std::ssize(like) * like.laneBytes() : 0, like.bits, like.isReal});
    }
    return result;
}

void CodeWriter::store(Register address, const Lanes &value)
{
    for (std::int64_t lane = 0; lane < std::ssize(value); ++lane) {
        emit({Op::Store, plus(address, integer(lane * value.laneBytes())), value[lane], 0,
              lane == 0 ? std::ssize(value) * value.laneBytes() : 0, value.bits, value.isReal});
    }
}

} // namespace kernelpad::inference
