#pragma once

#include "core/model/KernelInfo.h"

#include <algorithm>
#include <array>
#include <span>

// A kernel with every function inlined and every vector taken apart, in static single assignment form. Both the model
// and the trial runs read it, so neither knows the language or the compiler.
namespace kernelpad::inference {

/// The position of the instruction that makes a value. Register 0 is the constant 0. An integer is held sign-extended
/// from its width, so true is -1, and a real is held as the bits of a double.
using Register = std::uint32_t;

/// A position in the expanded source. Lines and columns count from 1.
struct Place
{
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

enum class Op : std::uint8_t {
    Constant,
    Address, ///< The address of object number `constant`.
    Phi,
    GlobalId, ///< This and the next six are for the dimension `constant`.
    LocalId,
    GroupId,
    GlobalSize,
    LocalSize,
    GroupCount,
    GlobalOffset,
    ImageSize, ///< The size of the image at `a` in the dimension `constant`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
    MultiplyHigh,
    LeadingZeros,
    CountBits,
    Less, ///< For the comparisons, `bits` is the width of the operands.
    LessOrEqual,
    Equal,
    Select, ///< `a ? b : c`
    Resize, ///< Resizes the integer `a`, which has `constant` bits.
    RealAdd,
    RealSubtract,
    RealMultiply,
    RealDivide,
    RealLess,
    RealLessOrEqual,
    RealEqual,
    Math,   ///< The function `constant` of mathFunctions().
    ToReal, ///< Converts the integer `a`, which has `constant` bits.
    ToInteger,
    RealFromBits,
    BitsOfReal,
    Load,  ///< Loads from `a`. `constant` is the whole vector's size in bytes for its first lane, and 0 for the others.
    Store, ///< Stores `b` at `a`. `constant` is as for Load.
    Atomic, ///< Applies the Op `constant` to the value at `a` and `b`. Select stands for a swap if that value is `c`.
    Copy,   ///< Copies `c` bytes from `b` to `a`, in units of `constant`. Either address may be register 0, for none.
    ReadPixel, ///< Reads the pixel at the coordinates `a`, `b` and `c` of the image `constant`.
    WritePixel,
    CheckIndex, ///< `a` must be below `constant`, in the array at `b`.
    Barrier,
};

struct Instruction
{
    Op op = Op::Constant;
    Register a = 0;
    Register b = 0;
    Register c = 0;
    std::int64_t constant = 0;
    std::uint8_t bits = 64;
    bool isReal = false;
    bool isUnsigned = false;
    bool isClamped = false;  ///< A sampler keeps the pixel inside the image.
    bool isForGroup = false; ///< The copy is made once for the whole group.
    Place place;
    std::uint32_t block = 0;
};

struct Edge
{
    std::uint32_t target = 0;
    std::vector<std::pair<Register, Register>> moves; ///< Each phi of the target, with its value.
};

constexpr std::uint32_t noLoop = UINT32_MAX;

struct Block
{
    std::vector<Register> steps; ///< The block's instructions, without constants, addresses and phis.
    std::vector<Edge> edges;     ///< If there are two edges, the first is taken when the condition holds.
    Register condition = 0;
    std::vector<std::uint32_t> predecessors;
    std::uint32_t dominator = 0;
    std::uint32_t loop = noLoop;      ///< The header of the innermost loop that it is in.
    std::uint32_t outerLoop = noLoop; ///< If the block is a loop's header, the header of the enclosing loop.
};

/// What an address can point into. A value argument is an object too, which the kernel loads from.
struct Object
{
    std::string name;
    AddressSpace space = AddressSpace::Private;
    std::uint64_t size = 0; ///< In bytes; 0 for an argument.
    std::vector<std::byte> initial;
    std::size_t imageDimensions = 0;
    bool isPointer = false; ///< Whether the object is a buffer argument or a local pointer argument.
    bool isSampler = false;
};

/// An address holds its offset in this many low bits, and its object's number above them. Offsets may be negative.
constexpr int offsetBits = 44;

struct ScalarCode
{
    std::vector<Instruction> instructions{{}};
    std::vector<Block> blocks;   ///< Each comes after those that lead to it, except along a loop's way back.
    std::vector<Object> objects; ///< The arguments come first.
    std::size_t argumentCount = 0;
    std::vector<std::uint64_t> requiredGroupSize;

    const Instruction &operator[](Register value) const { return instructions[value]; }

    bool isInLoop(std::uint32_t block, std::uint32_t header) const
    {
        std::uint32_t loop = blocks[block].loop;
        while (loop != noLoop && loop != header)
            loop = blocks[loop].outerLoop;
        return loop == header;
    }
};

struct MathFunction
{
    std::string_view name;
    double (*compute)(double, double);
    bool needsPositive = false; ///< Zero or a negative number gives no finite result.
    bool givesPositive = false;
};

std::span<const MathFunction> mathFunctions();

} // namespace kernelpad::inference
