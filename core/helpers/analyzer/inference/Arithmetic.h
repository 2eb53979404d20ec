#pragma once

#include "core/helpers/analyzer/lowering/ScalarCode.h"

#include <bit>

// What the instructions of scalar code compute. Every operation is defined for all operands.
namespace kernelpad::inference {

inline std::int64_t signExtended(std::uint64_t value, int bits)
{
    return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

inline std::uint64_t zeroExtended(std::int64_t value, std::int64_t bits)
{
    return static_cast<std::uint64_t>(value) << (64 - bits) >> (64 - bits);
}

inline std::int64_t registerOf(double value, int bits)
{
    return std::bit_cast<std::int64_t>(bits < 64 ? double(static_cast<float>(value)) : value);
}

inline std::int64_t realFromBits(std::int64_t raw, int bits)
{
    return bits == 64   ? raw
           : bits == 32 ? registerOf(std::bit_cast<float>(static_cast<std::int32_t>(raw)), 64)
                        : registerOf(double(std::bit_cast<Half>(static_cast<std::int16_t>(raw))), 64);
}

inline std::int64_t bitsOfReal(std::int64_t value, int bits)
{
    const auto real = std::bit_cast<double>(value);
    return bits == 64   ? value
           : bits == 32 ? std::bit_cast<std::int32_t>(static_cast<float>(real))
                        : std::bit_cast<std::int16_t>(static_cast<Half>(real));
}

/// A division by zero gives 0.
inline std::int64_t divided(Op op, const Instruction &step, std::int64_t a, std::int64_t b)
{
    if (b == 0 || (b == -1 && !step.isUnsigned))
        return op == Op::Divide && b != 0 ? signExtended(-static_cast<std::uint64_t>(a), step.bits) : 0;
    if (!step.isUnsigned)
        return op == Op::Divide ? a / b : a % b;
    const std::uint64_t x = zeroExtended(a, step.bits);
    const std::uint64_t y = zeroExtended(b, step.bits);
    return signExtended(op == Op::Divide ? x / y : x % y, step.bits);
}

/// `op` is the instruction's own operation, or the one that an atomic applies.
inline std::int64_t evaluate(Op op, const Instruction &step, std::int64_t a, std::int64_t b, std::int64_t c)
{
    __extension__ using Wide = __int128;
    const int bits = step.bits;
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const auto p = std::bit_cast<double>(a);
    const auto q = std::bit_cast<double>(b);
    switch (op) {
    case Op::Add: return signExtended(x + y, bits);
    case Op::Subtract: return signExtended(x - y, bits);
    case Op::Multiply: return signExtended(x * y, bits);
    case Op::Divide:
    case Op::Remainder: return divided(op, step, a, b);
    case Op::ShiftLeft: return signExtended(x << (y & (bits - 1)), bits);
    case Op::ShiftRight:
        return step.isUnsigned ? signExtended(zeroExtended(a, bits) >> (y & (bits - 1)), bits) : a >> (y & (bits - 1));
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Min: return (step.isUnsigned ? x < y : a < b) ? a : b;
    case Op::Max: return (step.isUnsigned ? x < y : a < b) ? b : a;
    case Op::MultiplyHigh:
        return signExtended(
            static_cast<std::uint64_t>(
                (step.isUnsigned && bits < 64 ? Wide{zeroExtended(a, bits)} * zeroExtended(b, bits) : Wide{a} * b)
                >> bits),
            bits);
    case Op::LeadingZeros: return std::countl_zero(zeroExtended(a, bits)) - (64 - bits);
    case Op::CountBits: return std::popcount(zeroExtended(a, bits));
    case Op::Less: return -std::int64_t{step.isUnsigned ? x < y : a < b};
    case Op::LessOrEqual: return -std::int64_t{step.isUnsigned ? x <= y : a <= b};
    case Op::Equal: return -std::int64_t{a == b};
    case Op::Select: return a != 0 ? b : c;
    case Op::Resize: return signExtended(zeroExtended(a, step.constant), bits);
    case Op::RealAdd: return registerOf(p + q, bits);
    case Op::RealSubtract: return registerOf(p - q, bits);
    case Op::RealMultiply: return registerOf(p * q, bits);
    case Op::RealDivide: return registerOf(p / q, bits);
    case Op::RealLess: return -std::int64_t{p < q};
    case Op::RealLessOrEqual: return -std::int64_t{p <= q};
    case Op::RealEqual: return -std::int64_t{p == q};
    case Op::Math: return registerOf(mathFunctions()[step.constant].compute(p, q), bits);
    case Op::ToReal: return registerOf(step.isUnsigned ? double(zeroExtended(a, step.constant)) : double(a), bits);
    case Op::ToInteger: // As on x86, what does not fit becomes the lowest number.
        return signExtended(std::abs(p) < 0x1p62 ? static_cast<std::int64_t>(p) : std::int64_t{1} << (bits - 1), bits);
    case Op::RealFromBits: return realFromBits(a, bits);
    case Op::BitsOfReal: return bitsOfReal(a, bits);
    default: return b;
    }
}

} // namespace kernelpad::inference
